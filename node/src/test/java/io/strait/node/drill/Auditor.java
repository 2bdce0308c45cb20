package io.strait.node.drill;

import io.strait.node.testing.TestDatabase;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Reads the target all the time, as an application would. Each audit is one statement, so it sees
 * one state, and that must be a state which the source had at a commit.
 */
final class Auditor implements AutoCloseable {
  private static final String AUDIT =
      """
      WITH booked AS (SELECT account AS id, sum(amount) AS total, count(*) AS lines
                      FROM bank.ledger GROUP BY account),
        books AS (SELECT balance, entries, coalesce(lines, 0) - coalesce(entries, 0) AS surplus,
                    balance IS DISTINCT FROM coalesce(total, 0) AS differs
                  FROM bank.accounts FULL JOIN booked USING (id))
      SELECT sum(entries), concat_ws('; ',
        sum(surplus) FILTER (WHERE surplus > 0) || ' ledger rows are doubled, or came early',
        -sum(surplus) FILTER (WHERE surplus < 0) || ' ledger rows are lost, or come late',
        nullif(count(*) FILTER (WHERE differs), 0) || ' balances differ from the ledger',
        'the balances sum to ' || nullif(sum(balance), 0))
      FROM books
      """;

  private record Audit(long progress, String findings) {}

  private final AtomicReference<String> firstFinding = new AtomicReference<>();
  private final AtomicLong audits = new AtomicLong();
  private final Chore auditing;
  private final Chore timing;
  private volatile long audited;
  private long seen;
  private long movedAt = System.nanoTime();
  private long longestStall;

  Auditor(TestDatabase target) {
    auditing = new Chore(target, Duration.ofMillis(30), this::audit);
    timing = new Chore(target, Duration.ofMillis(50), this::time);
  }

  /** Throws once any audit has found something. */
  void check() {
    auditing.check();
    timing.check();
    if (firstFinding.get() != null) {
      throw new AssertionError("The audit of the target failed: " + firstFinding.get());
    }
  }

  /** The {@link Bank#PROGRESS} of the latest state that was audited. */
  long progress() {
    long progress = audited;
    check();
    return progress;
  }

  long audits() {
    return audits.get();
  }

  /** The longest time that the target stood still since this was last called. */
  synchronized Duration takeLongestStall() {
    Duration stall = Duration.ofNanos(longestStall);
    longestStall = 0;
    return stall;
  }

  @Override
  public void close() {
    auditing.close();
    timing.close();
  }

  private Audit audit(Connection target) throws SQLException {
    Audit audit =
        Sql.first(target, AUDIT, row -> new Audit(row.getLong(1), row.getString(2))).orElseThrow();
    if (!audit.findings().isEmpty()) {
      firstFinding.compareAndSet(null, audit.findings());
    } else if (audit.progress() < audited) {
      firstFinding.compareAndSet(null, "it went back from " + audited + " to " + audit.progress());
    }
    audited = audit.progress();
    audits.incrementAndGet();
    return audit;
  }

  private long time(Connection target) throws SQLException {
    long progress = Sql.first(target, Bank.PROGRESS, row -> row.getLong(1)).orElseThrow();
    synchronized (this) {
      if (progress != seen) {
        long now = System.nanoTime();
        longestStall = Math.max(longestStall, now - movedAt);
        movedAt = now;
        seen = progress;
      }
    }
    return progress;
  }
}
