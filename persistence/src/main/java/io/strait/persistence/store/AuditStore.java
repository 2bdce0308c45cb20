package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.time.Instant;
import java.util.List;

/** The audit log. Commands and refusals are trimmed apart, so neither pushes the other out. */
public final class AuditStore {
  public enum Kind {
    COMMAND,
    REFUSAL
  }

  public record Entry(Instant at, String who, String origin, String what, String outcome) {}

  private final Journal journal;

  public AuditStore(Journal journal) {
    this.journal = journal;
  }

  /** Returns the entry's line, which is above all earlier ones. */
  public long add(Kind kind, String who, String origin, String what, String outcome) {
    String statement =
        "insert into audit (written_at, kind, who, origin, what, outcome) values ("
            + journal.dialect().now()
            + ", ?, ?, ?, ?, ?) returning line";
    return journal.call(
        open -> Sql.number(open, statement, kind.name(), who, origin, what, outcome));
  }

  public void setOutcome(long line, String outcome) {
    journal.call(
        open -> Sql.update(open, "update audit set outcome = ? where line = ?", outcome, line));
  }

  public void keepLatest(Kind kind, int entries) {
    journal.call(
        open ->
            Sql.update(
                open,
                "delete from audit where kind = ? and line <= (select line from audit"
                    + " where kind = ? order by line desc limit 1 offset ?)",
                kind.name(),
                kind.name(),
                entries));
  }

  /** The oldest of them comes first. */
  public List<Entry> latest(int entries) {
    return journal.call(
        open ->
            Sql.list(
                open,
                "select written_at, who, origin, what, outcome from"
                    + " (select * from audit order by line desc limit ?) latest order by line",
                row ->
                    new Entry(
                        Instant.ofEpochMilli(row.getLong(1)),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5)),
                entries));
  }
}
