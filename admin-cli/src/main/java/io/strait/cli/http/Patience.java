package io.strait.cli.http;

import java.time.Duration;

/**
 * How long the client waits for nodes.
 *
 * @param ping for a node to show that it is alive
 * @param frozen for a node that holds a request and answers no ping
 * @param busy for nodes that are there but not ready
 * @param outage for any node at all, when a request is {@link Retry#THROUGH_OUTAGE}
 */
public record Patience(Duration ping, Duration frozen, Duration busy, Duration outage) {
  public static final Patience DEFAULT =
      new Patience(
          Duration.ofSeconds(1),
          Duration.ofSeconds(10),
          Duration.ofSeconds(30),
          Duration.ofSeconds(60));
}
