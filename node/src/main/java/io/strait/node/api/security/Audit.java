package io.strait.node.api.security;

import io.strait.config.access.Token;
import io.strait.config.names.Names;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.store.AuditStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The audit log, as one node writes it.
 *
 * <p>Invariant: a command is stored before it is carried out, so a crash can lose its outcome but
 * never the fact that it was given.
 */
public final class Audit {
  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);
  private static final int COMMANDS_KEPT = 100_000;
  private static final int REFUSALS_KEPT = 10_000;
  private static final int TRIM_EVERY = 100;
  private static final int REFUSALS_A_MINUTE = 20;
  private static final int LONGEST_TEXT = 1000;

  private final AuditStore store;
  private final AtomicLong added = new AtomicLong();

  // Apart, so that a stranger's noise cannot hide what a token was refused.
  private final Allowance strangers = new Allowance();
  private final Allowance known = new Allowance();

  public Audit(Journal journal) {
    store = new AuditStore(journal);
  }

  /** Returns the line to {@link #end}. Fails if it cannot be stored. */
  public long begin(Caller who, String origin, String what) {
    return add(AuditStore.Kind.COMMAND, who.name(), origin, what, "begun");
  }

  public void end(long line, String outcome) {
    try {
      store.setOutcome(line, clean(outcome));
    } catch (JournalException e) {
      // The reason for a failure can quote a row.
      LOG.warn("The audit log lacks the outcome of a command: {}", outcome.split(":", 2)[0]);
    }
  }

  /** The caller is null if its credential was not accepted. */
  public void refused(@Nullable Caller who, String origin, String what, String reason) {
    long left = (who == null ? strangers : known).take(System.nanoTime());
    if (left < 0) {
      return;
    }
    String name = who == null ? Names.STRANGER : who.name();
    String outcome = "refused: " + reason + (left == 0 ? "" : " (" + left + " more went unlisted)");
    try {
      add(AuditStore.Kind.REFUSAL, name, origin, what, outcome);
    } catch (JournalException e) {
      LOG.warn("The audit log lacks: {} from {}, {}, {}", name, origin, clean(what), outcome);
    }
  }

  public List<AuditStore.Entry> latest(int entries) {
    return store.latest(entries);
  }

  private long add(AuditStore.Kind kind, String who, String origin, String what, String outcome) {
    if (added.getAndIncrement() % TRIM_EVERY == 0) {
      store.keepLatest(AuditStore.Kind.COMMAND, COMMANDS_KEPT);
      store.keepLatest(AuditStore.Kind.REFUSAL, REFUSALS_KEPT);
    }
    return store.add(kind, who, origin, clean(what), clean(outcome));
  }

  private static String clean(String text) {
    String line = Token.maskedIn(text).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return line.codePointCount(0, line.length()) <= LONGEST_TEXT
        ? line
        : line.substring(0, line.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
  }

  /** So many refusals a minute. */
  static final class Allowance {
    private long minuteBegan;
    private int taken;
    private long leftOut;

    /** How many were left out since the last that was allowed, or -1 if this one is. */
    synchronized long take(long nanos) {
      if (taken == 0 || nanos - minuteBegan >= Duration.ofMinutes(1).toNanos()) {
        minuteBegan = nanos;
        taken = 0;
      }
      if (taken == REFUSALS_A_MINUTE) {
        leftOut++;
        return -1;
      }
      taken++;
      long before = leftOut;
      leftOut = 0;
      return before;
    }
  }
}
