package io.strait.node.drill;

import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Reads the target all the time, as an application would. Each audit is one statement, so it sees
 * one state, and that must be a state which the source had at a commit.
 */
final class Auditor implements AutoCloseable {
  private static final String AUDIT =
      """
      WITH sides AS (SELECT id, balance, entries, 0 AS total, 0 AS booked FROM bank.accounts UNION ALL
                     SELECT account, 0, 0, sum(amount), count(*) FROM bank.ledger GROUP BY account),
           books AS (SELECT sum(balance) AS balance, sum(entries) AS entries, sum(total) AS total,
                            sum(booked - entries) AS surplus FROM sides GROUP BY id)
      SELECT sum(entries), sum(greatest(surplus, 0)), -sum(least(surplus, 0)),
             count(nullif(balance, total)), sum(balance)
      FROM books
      """;

  /** What the columns after the first mean, unless they are 0. */
  private static final List<String> FINDINGS =
      List.of(
          "%s ledger rows are doubled, or came early",
          "%s ledger rows are lost, or come late",
          "%s balances differ from the ledger",
          "the balances sum to %s");

  private record Audit(long progress, String findings) {
    static Audit of(ResultSet row) throws SQLException {
      StringJoiner findings = new StringJoiner("; ");
      for (int i = 0; i < FINDINGS.size(); i++) {
        if (row.getLong(i + 2) != 0) {
          findings.add(FINDINGS.get(i).formatted(row.getLong(i + 2)));
        }
      }
      return new Audit(row.getLong(1), findings.toString());
    }
  }

  private final AtomicReference<String> firstFinding = new AtomicReference<>();
  private final AtomicLong audits = new AtomicLong();
  private final Chore auditing;
  private final Chore timing;
  private volatile long audited;
  private long seen;
  private long movedAt = System.nanoTime();
  private long longestStall;

  Auditor(String url) {
    auditing = new Chore(url, Duration.ofMillis(30), this::audit);
    timing = new Chore(url, Duration.ofMillis(50), this::time);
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
    Audit audit = Sql.first(target, AUDIT, Audit::of).orElseThrow();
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
