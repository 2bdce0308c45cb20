package io.strait.persistence.membership;

import java.time.Duration;

/**
 * One incarnation of a node, as the journal database lists it.
 *
 * @param api where its HTTP API listens
 * @param silence how long ago it last wrote to the journal database, or that database started
 */
public record Member(
    String incarnation,
    String address,
    String api,
    String version,
    State state,
    boolean drained,
    Duration silence) {

  /** JOINING, then MEMBER, then EVICTED, from which there is no way back. */
  public enum State {
    JOINING,
    MEMBER,
    EVICTED
  }
}
