package io.strait.cli.replicate;

import io.strait.cli.view.Amounts;
import io.strait.cli.view.Printer;
import io.strait.config.api.ProcessInfo.Load;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Shows a load: a bar on a terminal, otherwise a plain line every few seconds. */
final class Progress {
  private static final int BAR_WIDTH = 16;
  private static final long LINE_EVERY_NANOS = Duration.ofSeconds(5).toNanos();

  private final Printer printer;
  private final boolean onTerminal;
  private final LongSupplier nanoTime;

  /** The rate is counted from here: a resumed load starts with rows that were copied earlier. */
  private @Nullable Load base;

  private long baseAt;
  private long lineAt;
  private boolean barIsOpen;

  Progress(Printer printer, boolean onTerminal, LongSupplier nanoTime) {
    this.printer = printer;
    this.onTerminal = onTerminal;
    this.nanoTime = nanoTime;
  }

  void update(Load load) {
    long now = nanoTime.getAsLong();
    boolean first = base == null;
    if (base == null || load.rows() < base.rows()) { // a failover copies a table again
      base = load;
      baseAt = now;
    }
    String counts = counts(load);
    if (now > baseAt) {
      long rate = Math.round((load.rows() - base.rows()) * 1e9 / (double) (now - baseAt));
      counts +=
          ", "
              + Amounts.count(rate)
              + " rows/s"
              + timeLeft(load.estimatedRows() - load.rows(), rate);
    }
    int percent = percent(load);
    if (onTerminal) {
      int filled = percent * BAR_WIDTH / 100;
      String bar = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
      printer.redraw("[" + bar + "] " + percent + "% " + counts);
      barIsOpen = true;
    } else if (first || now - lineAt >= LINE_EVERY_NANOS) {
      printer.progress("Loading: " + percent + "%, " + counts);
      lineAt = now;
    }
  }

  /** Puts the load's totals, if the node still has them, in place of the bar. */
  void finish(@Nullable Load load) {
    end();
    if (load != null) {
      printer.progress("Loaded " + counts(load) + ".");
    }
  }

  /** Clears the bar, so that other text can be printed. */
  void end() {
    if (barIsOpen) {
      printer.redraw("");
      barIsOpen = false;
    }
  }

  private static String counts(Load load) {
    return Amounts.count(load.rows())
        + (load.rows() == 1 ? " row, " : " rows, ")
        + load.tablesDone()
        + "/"
        + load.tables()
        + " tables";
  }

  /** The estimate can be too low or missing, so 100 is kept for when every table is done. */
  private static int percent(Load load) {
    if (load.tablesDone() >= load.tables()) {
      return 100;
    }
    double done =
        load.estimatedRows() > 0
            ? (double) load.rows() / (double) load.estimatedRows()
            : (double) load.tablesDone() / load.tables();
    return (int) Math.min(99, done * 100);
  }

  private static String timeLeft(long rows, long rate) {
    if (rows <= 0 || rate <= 0) {
      return "";
    }
    long seconds = Math.max(1, rows / rate);
    return ", about "
        + (seconds < 120
            ? seconds + " s"
            : seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h")
        + " left";
  }
}
