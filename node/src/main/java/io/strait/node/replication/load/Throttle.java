package io.strait.node.replication.load;

import io.strait.persistence.change.Row;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Holds all the readers of a load together to MAXLOADRATE. */
public final class Throttle {
  private static final int STEPS_A_SECOND = 10;

  private final long rowsPerSecond;
  private long nextAt = System.nanoTime();

  /** 0 sets no limit. */
  public Throttle(long rowsPerSecond) {
    this.rowsPerSecond = rowsPerSecond;
  }

  /** Hands the rows on in small steps, each when it is due. */
  public Consumer<List<Row>> before(Consumer<List<Row>> chunks) {
    if (rowsPerSecond == 0) {
      return chunks;
    }
    return rows -> {
      int step = (int) Math.max(1, Math.min(rows.size(), rowsPerSecond / STEPS_A_SECOND));
      for (int from = 0; from < rows.size(); from += step) {
        List<Row> some = rows.subList(from, Math.min(rows.size(), from + step));
        long due = reserve(some.size());
        while (due - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
          LockSupport.parkNanos(due - System.nanoTime());
        }
        chunks.accept(some);
      }
    };
  }

  private synchronized long reserve(int rows) {
    long now = System.nanoTime();
    long due = nextAt - now > 0 ? nextAt : now;
    nextAt = due + TimeUnit.SECONDS.toNanos(rows) / rowsPerSecond;
    return due;
  }
}
