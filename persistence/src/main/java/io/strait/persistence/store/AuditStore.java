package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.TextSeal;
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
  private final TextSeal texts;

  public AuditStore(Journal journal) {
    this.journal = journal;
    texts = journal.texts();
  }

  /** Returns the entry's line, which is above all earlier ones. */
  public long add(Kind kind, String who, String origin, String what, String outcome) {
    String statement =
        "insert into audit_log (written_at, kind, who, origin, what, outcome) values ("
            + journal.dialect().now()
            + ", ?, ?, ?, ?, ?)";
    return journal
        .call(
            open ->
                journal
                    .syntax()
                    .returning(
                        open,
                        statement,
                        "line",
                        kind.name(),
                        who,
                        origin,
                        texts.seal(what),
                        texts.seal(outcome)))
        .orElseThrow();
  }

  public void setOutcome(long line, String outcome) {
    journal.call(
        open ->
            Sql.update(
                open,
                "update audit_log set outcome = ? where line = ?",
                texts.seal(outcome),
                line));
  }

  public void keepLatest(Kind kind, int entries) {
    journal.call(
        open ->
            Sql.update(
                open,
                "delete from audit_log where kind = ? and line <= (select line from audit_log"
                    + " where kind = ? order by line desc"
                    + journal.syntax().rowAfter("?")
                    + ")",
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
                    + " (select * from audit_log order by line desc"
                    + journal.syntax().limit("?")
                    + ") newest order by line",
                row ->
                    new Entry(
                        Instant.ofEpochMilli(row.getLong(1)),
                        Sql.orEmpty(row, 2),
                        Sql.orEmpty(row, 3),
                        texts.open(Sql.orEmpty(row, 4)),
                        texts.open(Sql.orEmpty(row, 5))),
                entries));
  }
}
