package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The records that each process did not deliver.
 *
 * <p>Invariant: a record leaves only by {@link #purge}. A full store refuses more, and drops none.
 */
public final class DiscardStore {
  /** The characters that one process may have stored before it is refused more. */
  public static final long MOST_CHARS = 256L << 20;

  public record Stored(long line, Instant at, String text) {}

  public record Total(long records, long chars) {}

  private final Journal journal;

  public DiscardStore(Journal journal) {
    this.journal = journal;
  }

  /** Stores those whose id is new, in one transaction. False, with none stored, if it is full. */
  public boolean add(String subject, Map<String, String> textById) {
    return journal.transact(
        open -> {
          lockTotal(open, subject);
          if (total(open, subject).chars() >= MOST_CHARS) {
            return false;
          }
          insert(open, subject, textById);
          return true;
        });
  }

  public Total total(String subject) {
    return journal.call(open -> total(open, subject));
  }

  /** The line before the latest so many records. */
  public long lineBeforeLatest(String subject, int records) {
    String query =
        "select line from discarded where subject = ? order by line desc"
            + journal.syntax().rowAfter("?");
    return journal
        .call(open -> Sql.first(open, query, row -> row.getLong(1), subject, records))
        .orElse(0L);
  }

  /** In the order stored. It ends with the record that reaches {@code chars}. */
  public List<Stored> after(String subject, long line, int records, long chars) {
    String query =
        "select line, written_at, body from discarded where line in (select line from"
            + " (select line, sum(chars) over (order by line) - chars as earlier from"
            + " (select line, chars from discarded where subject = ? and line > ? order by line"
            + journal.syntax().limit("?")
            + ") page)"
            + " sized where earlier < ?) order by line";
    return journal.call(
        open ->
            Sql.list(
                open,
                query,
                row ->
                    new Stored(
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        journal.texts().open(row.getString(3))),
                subject,
                line,
                records,
                chars));
  }

  /** Deletes the records up to and with this line, and returns how many they were. */
  public long purge(String subject, long line) {
    String those = " from discarded where subject = ? and line <= ?";
    return journal.transact(
        open -> {
          lockTotal(open, subject);
          long chars = Sql.number(open, "select sum(chars)" + those, subject, line);
          long records = Sql.update(open, "delete" + those, subject, line);
          count(open, subject, -records, -chars);
          return records;
        });
  }

  private void insert(Connection open, String subject, Map<String, String> textById)
      throws SQLException {
    List<Integer> sizes = new ArrayList<>();
    List<@Nullable Object[]> rows = new ArrayList<>();
    textById.forEach(
        (id, given) -> {
          String text = given.replace("\0", "\\0");
          sizes.add(text.length());
          rows.add(new Object[] {subject, id, text.length(), journal.texts().seal(text)});
        });
    String insert =
        "insert into discarded (subject, id, written_at, chars, body) values (?, ?, "
            + journal.dialect().now()
            + ", ?, ?)";
    List<Boolean> isNew = journal.syntax().insertEachIfAbsent(open, insert, rows);
    long[] added =
        IntStream.range(0, rows.size()).filter(isNew::get).mapToLong(sizes::get).toArray();
    count(open, subject, added.length, LongStream.of(added).sum());
  }

  private void lockTotal(Connection open, String subject) throws SQLException {
    journal
        .syntax()
        .insertIfAbsent(
            open,
            "insert into discarded_total (subject, records, chars) values (?, 0, 0)",
            subject);
    count(open, subject, 0, 0);
  }

  private static void count(Connection open, String subject, long records, long chars)
      throws SQLException {
    Sql.update(
        open,
        "update discarded_total set records = records + ?, chars = chars + ? where subject = ?",
        records,
        chars,
        subject);
  }

  private static Total total(Connection open, String subject) throws SQLException {
    return Sql.first(
            open,
            "select records, chars from discarded_total where subject = ?",
            row -> new Total(row.getLong(1), row.getLong(2)),
            subject)
        .orElse(new Total(0, 0));
  }
}
