package io.strait.node.spi.apply;

import io.strait.persistence.event.EventId;

/**
 * Where a replicat stands. It is stored in the target with the rows, and is always at a commit.
 *
 * @param placement the operator's placement under which it was reached
 * @param transactions how many of the event's transactions are applied, or {@link #WHOLE_EVENT}
 * @param csn the source position, within the capture
 * @param skipped the last SKIPTRANSACTION that has had its transaction; 0 for none
 */
public record Checkpoint(
    String trail,
    long placement,
    EventId event,
    int transactions,
    String capture,
    long csn,
    long skipped) {
  public static final int WHOLE_EVENT = -1;
}
