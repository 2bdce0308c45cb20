package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.time.Instant;
import java.util.List;

/** What has happened to each subject, a line at a time. Only the latest lines are kept. */
public final class Reports {
  public record Line(Instant at, String subject, String text) {}

  private final Journal journal;

  public Reports(Journal journal) {
    this.journal = journal;
  }

  public void add(String subject, String text, int linesKept) {
    journal.transact(
        open -> {
          Sql.update(
              open,
              "insert into report (subject, written_at, body) values (?, "
                  + journal.dialect().now()
                  + ", ?)",
              subject,
              journal.texts().seal(text.replace('\0', '\uFFFD')));
          return Sql.update(
              open,
              "delete from report where subject = ? and line <= (select line from report"
                  + " where subject = ? order by line desc"
                  + journal.syntax().rowAfter("?")
                  + ")",
              subject,
              subject,
              linesKept);
        });
  }

  public List<Line> read(String subject) {
    return list("report where subject = ?", subject);
  }

  /** Of all subjects, the oldest first. */
  public List<Line> latest(int lines) {
    return list(
        "(select * from report order by line desc" + journal.syntax().limit("?") + ") newest",
        lines);
  }

  private List<Line> list(String from, Object parameter) {
    return journal.call(
        open ->
            Sql.list(
                open,
                "select written_at, subject, body from " + from + " order by line",
                row ->
                    new Line(
                        Instant.ofEpochMilli(row.getLong(1)),
                        row.getString(2),
                        journal.texts().open(Sql.orEmpty(row, 3))),
                parameter));
  }
}
