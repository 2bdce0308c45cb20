package io.strait.node.replication.replicat;

import static java.util.Objects.requireNonNull;

import io.strait.node.replication.apply.Step;
import io.strait.node.replication.apply.Steps;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What has been routed and not yet committed: whole transactions, and at most one that is open.
 *
 * <p>Invariant: once a step of the open transaction has been written, no other shares its target
 * transaction.
 */
public final class PendingTransactions implements Steps {
  private final Committer committer;
  private final long groupedChanges;
  private final Supplier<Checkpoint> beforeOpen;
  private final List<Committer.Transaction> group = new ArrayList<>();
  private long changes;

  private Entry.@Nullable Begin open;
  private List<Step> steps = new ArrayList<>();
  private boolean partlyWritten;
  private long event;
  private int entry;
  private long sequence;

  /** A group is committed once it has so many changes; 0 sets no such bound. */
  PendingTransactions(Committer committer, long groupedChanges, Supplier<Checkpoint> beforeOpen) {
    this.beforeOpen = beforeOpen;
    this.committer = committer;
    this.groupedChanges = groupedChanges;
  }

  boolean isOpen() {
    return open != null;
  }

  boolean holdsTransactions() {
    return !group.isEmpty();
  }

  /** The commit number of the open transaction. */
  public long csn() {
    return requireNonNull(open).csn();
  }

  void begin(Entry.Begin begin) {
    open = begin;
    sequence = 0;
  }

  /** What follows is for the nth entry of this event. */
  void moveTo(long eventNumber, int nth) {
    event = eventNumber;
    entry = nth;
    sequence++;
  }

  // Odd numbers are left for before images.
  @Override
  public Place place() {
    return new Place(requireNonNull(open), event, 2 * entry, sequence);
  }

  @Override
  public void add(Step step) {
    steps.add(step);
  }

  @Override
  public void writeNow() {
    commitEarlier();
    partlyWritten = true;
    committer.writePart(csn(), steps);
    steps = new ArrayList<>();
  }

  /** The place of the entry that is being routed among those of its transaction, from 1. */
  public long sequence() {
    return sequence;
  }

  /** Commits the open transaction as far as it is written. The checkpoint stays before it. */
  public void commitSoFar() {
    committer.commitParts(
        new Committer.Transaction(
            csn(), requireNonNull(open).commitMicros(), List.of(), beforeOpen.get()));
  }

  void end(Checkpoint after) {
    Entry.Begin ended = requireNonNull(open);
    if (partlyWritten) {
      writeNow();
      committer.commitParts(
          new Committer.Transaction(csn(), ended.commitMicros(), List.of(), after));
    } else {
      group.add(new Committer.Transaction(ended.csn(), ended.commitMicros(), steps, after));
      changes += steps.size();
    }
    close();
    if (groupedChanges > 0 && changes >= groupedChanges) {
      commitEarlier();
    }
  }

  /** Moves the checkpoint past an event. Only between transactions. */
  void pass(Checkpoint after, long commitMicros) {
    group.add(new Committer.Transaction(after.csn(), commitMicros, List.of(), after));
  }

  /** Commits the transactions that are whole. */
  void commitEarlier() {
    try {
      committer.apply(group);
    } finally {
      group.clear();
      changes = 0;
    }
  }

  /** Forgets the open transaction, and rolls back what was written of it. */
  void dropOpen() {
    committer.dropParts();
    close();
  }

  private void close() {
    open = null;
    steps = new ArrayList<>();
    partlyWritten = false;
  }
}
