package io.strait.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.http.Node.Miss;
import io.strait.cli.io.CliException;
import io.strait.config.api.Api;
import io.strait.config.api.Json;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gets a request answered by whichever node can.
 *
 * <p>Invariant: a request that a node may have acted on is sent again only if its {@link Retry}
 * allows. A node's failure reply is thrown as a {@link CliException}.
 */
public final class Client {
  private static final long PAUSE_MILLIS = 100;

  private final Map<String, String> env;
  private final Patience patience;

  /** The node that answered last comes first. Empty until the first request. */
  private final List<Node> nodes = new ArrayList<>();

  public Client(Map<String, String> env, Patience patience) {
    this.env = env;
    this.patience = patience;
  }

  public Answer get(String path, Retry retry) {
    return request(path, null, retry);
  }

  public Answer post(String path, Object request, Retry retry) {
    byte[] body = Json.write(request).getBytes(UTF_8);
    if (body.length > Api.MAX_REQUEST_BYTES) {
      throw CliException.failed("the request is larger than 16 MiB; send fewer files at a time");
    }
    return request(path, body, retry);
  }

  public Answer upload(String path, byte[] body, Retry retry) {
    return request(path, body, retry);
  }

  private Answer request(String path, byte @Nullable [] body, Retry retry) {
    boolean throughOutage = retry == Retry.THROUGH_OUTAGE;
    long limit = (throughOutage ? patience.outage() : patience.busy()).toNanos();
    long troubleSince = System.nanoTime();
    while (true) {
      var reasons = new StringBuilder();
      var misses = EnumSet.noneOf(Miss.Kind.class);
      for (Node node : nodes()) {
        long began = System.nanoTime();
        try {
          return ask(node, path, body);
        } catch (Miss miss) {
          if (miss.kind == Miss.Kind.BROKEN && retry == Retry.UNLESS_TAKEN) {
            throw CliException.noNode(
                miss.getMessage()
                    + "; the command may have taken effect, so look with INFO before repeating it");
          }
          // A long WAIT that a node had taken was not time in trouble.
          troubleSince += throughOutage ? heldBeyondFreeze(began) : 0;
          misses.add(miss.kind);
          reasons.append("\n  ").append(miss.getMessage());
        }
      }
      boolean anyThere = misses.contains(Miss.Kind.BUSY) || misses.contains(Miss.Kind.BROKEN);
      if (misses.contains(Miss.Kind.UNVERIFIED) && !anyThere) {
        throw CliException.failed("no node could be verified, so nothing was sent" + reasons);
      }
      if (!(anyThere || throughOutage) || System.nanoTime() - troubleSince >= limit) {
        throw CliException.noNode(
            (anyThere
                    ? "no node is ready; try again, or look at the nodes' output"
                    : "no node answered; start one with strait node, or set STRAIT_URL")
                + reasons);
      }
      pause();
    }
  }

  public URI lastAnswered() {
    return nodes.get(0).url();
  }

  /** Waits a moment between two requests. */
  public static void pause() {
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException interrupted) {
      throw CliException.interrupted();
    }
  }

  private long heldBeyondFreeze(long began) {
    return Math.max(0, System.nanoTime() - began - patience.frozen().toNanos());
  }

  private Answer ask(Node node, String path, byte @Nullable [] body) throws Miss {
    if (nodes.size() > 1) {
      node.checkReady();
    }
    Answer answer = node.send(path, body);
    Collections.rotate(nodes, -nodes.indexOf(node));
    return answer;
  }

  private List<Node> nodes() {
    if (nodes.isEmpty()) {
      var credential = new Credential(env);
      for (URI url : NodeUrls.parse(env.getOrDefault("STRAIT_URL", ""))) {
        nodes.add(new Node(url, credential, patience));
      }
    }
    return nodes;
  }
}
