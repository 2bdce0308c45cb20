package io.strait.persistence.trail;

import java.time.Duration;

/** Memory for one large event or row at a time, out of what the whole node may hold. */
public interface Room {
  /** What is no larger needs no room. Ordinary batches stay below it. */
  int SMALL_BYTES = 2 << 20;

  /** For a reader that nothing has to bound. */
  Room UNBOUNDED =
      new Room() {
        @Override
        public boolean take(long bytes, Duration longest) {
          return true;
        }

        @Override
        public void release() {}
      };

  /** False if the time ran out. The place in the queue is then kept for the next call. */
  boolean take(long bytes, Duration longest);

  /** Gives up the room, or the place in the queue. */
  void release();
}
