package io.strait.persistence.event;

import io.strait.persistence.change.Position;

/**
 * Compressed entries, with the source position that they reach so that the two cannot part.
 *
 * @param capture names the registration with the source that these changes came through
 * @param position for a part that does not end its transaction, the position before that
 *     transaction
 * @param commitMicros the commit time of the last transaction here; 0 if there is none
 * @param rawLength the length of the entries before compression
 */
@SuppressWarnings("ArrayRecordComponent") // batches are never compared, and too large to copy
public record Batch(
    Kind kind,
    String capture,
    Position position,
    long commitMicros,
    int rawLength,
    byte[] payload) {

  /** A transaction too large for one batch shares its batches with no other. */
  public enum Kind {
    /** Whole transactions, or none when only the position moved. */
    WHOLE,
    FIRST_PART,
    MIDDLE_PART,
    LAST_PART,
    /** The parts before this are void; their transaction will be sent again. */
    ABORT,
    /** What follows came through another capture, so changes may be missing here. */
    GAP;

    public boolean leavesTransactionOpen() {
      return this == FIRST_PART || this == MIDDLE_PART;
    }

    public boolean continuesTransaction() {
      return this == MIDDLE_PART || this == LAST_PART || this == ABORT;
    }
  }

  public static Batch empty(Kind kind, String capture, Position position) {
    return new Batch(kind, capture, position, 0, 0, new byte[0]);
  }

  public Batch with(byte[] other) {
    return new Batch(kind, capture, position, commitMicros, rawLength, other);
  }

  public Batch withoutEntries() {
    return new Batch(kind, capture, position, commitMicros, 0, new byte[0]);
  }
}
