package io.strait.persistence.trail;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.Batch;
import io.strait.persistence.format.EntryWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Cuts a stream of entries into batches. A batch holds whole transactions or a part of one, never
 * both, so a reader can commit after any batch that does not leave a transaction open. A
 * transaction with nothing in it is dropped.
 */
public final class BatchCutter {
  /**
   * Whole transactions are gathered up to this size, before compression. A larger one is sent in
   * parts.
   */
  public static final int FULL = 1 << 20;

  /** About what an entry takes besides its rows. */
  private static final int ENTRY_OVERHEAD = 16;

  private final EntryWriter writer = new EntryWriter();
  private final String capture;
  private final int full;
  private final BiConsumer<Batch, Tally> output;
  private final List<Entry> open = new ArrayList<>();
  private Tally tally = new Tally();
  private int openSize;
  private boolean inParts;
  private Position reached;

  /** {@code full} is {@link #FULL}, except in a simulation. */
  public BatchCutter(String capture, Position start, int full, BiConsumer<Batch, Tally> output) {
    this.capture = capture;
    this.reached = start;
    this.full = full;
    this.output = output;
  }

  /** Adds a Begin, or what happens after it. */
  public void add(Entry entry) {
    if (inParts) {
      write(entry);
      if (writer.size() >= full) {
        emit(Batch.Kind.MIDDLE_PART);
      }
      return;
    }
    open.add(entry);
    openSize += ENTRY_OVERHEAD + (entry instanceof Entry.RowChange change ? change.size() : 0);
    if (openSize > full) {
      flush();
      writeOpen();
      inParts = true;
      emit(Batch.Kind.FIRST_PART);
    }
  }

  public void commit(Position after) {
    reached = after;
    if (inParts) {
      write(new Entry.Commit());
      inParts = false;
      emit(Batch.Kind.LAST_PART);
    } else if (open.size() > 1) {
      open.add(new Entry.Commit());
      writeOpen();
      if (writer.size() >= full) {
        flush();
      }
    } else {
      dropOpen();
    }
  }

  /** The source has nothing for this trail up to here. Only between transactions. */
  public void advance(Position position) {
    reached = position;
  }

  /** Whether whole transactions are waiting for {@link #flush}. */
  public boolean holdsTransactions() {
    return !inParts && writer.size() > 0;
  }

  public boolean isInParts() {
    return inParts;
  }

  public void flush() {
    if (holdsTransactions()) {
      emit(Batch.Kind.WHOLE);
    }
  }

  /** Emits what is waiting, or else the bare position. Not in the middle of parts. */
  public void flushPosition() {
    emit(Batch.Kind.WHOLE);
  }

  private void writeOpen() {
    open.forEach(this::write);
    dropOpen();
  }

  private void dropOpen() {
    open.clear();
    openSize = 0;
  }

  private void write(Entry entry) {
    writer.add(entry);
    tally.count(entry);
  }

  /** A transaction in parts is counted with its last. */
  private void emit(Batch.Kind kind) {
    Tally closed = new Tally();
    if (!kind.leavesTransactionOpen()) {
      closed = tally;
      tally = new Tally();
    }
    output.accept(writer.take(kind, capture, reached), closed);
  }
}
