package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every version of every parameter file, and of the files that they name.
 *
 * <p>Invariant: a stored version never changes, and saves commit in the order of their revisions.
 * So what {@link #asOf} gives for a revision that has been seen never changes either.
 */
public final class ParamStore {
  public static final long NEWEST = Long.MAX_VALUE;

  /**
   * What one version holds.
   *
   * @param text with its passwords masked
   * @param sealed the text as it was given, encrypted; null if it has no password
   * @param connection the one that was named when it was imported
   */
  public record Content(String text, @Nullable String sealed, @Nullable String connection) {}

  /** {@code revision} numbers the saves of the whole cluster. */
  public record Stored(String name, int version, long revision, Content content) {
    /** A file that has not been saved. */
    public Stored(String name, int version, String text) {
      this(name, version, NEWEST, new Content(text, null, null));
    }

    public String text() {
      return content.text();
    }
  }

  private static final String IS_LATEST =
      "(name, version) in (select name, max(version) from params group by name)";
  private static final String SELECT =
      "select name, version, revision, body, sealed, connection_name from params ";

  private final Journal journal;

  public ParamStore(Journal journal) {
    this.journal = journal;
  }

  /** For texts that hold no password. */
  public List<Stored> save(Map<String, String> textByName) {
    Map<String, Content> contents = new LinkedHashMap<>();
    textByName.forEach((name, text) -> contents.put(name, new Content(text, null, null)));
    return saveAll(contents);
  }

  /** Stores all of the files or none. One that equals its latest version gets no new one. */
  public List<Stored> saveAll(Map<String, Content> contentByName) {
    return journal.transact(
        open -> {
          long revision = nextRevision(open);
          List<Stored> saved = new ArrayList<>();
          for (Map.Entry<String, Content> file : contentByName.entrySet()) {
            Stored latest = asOf(open, file.getKey(), NEWEST).orElse(null);
            saved.add(
                latest != null && latest.content().equals(file.getValue())
                    ? latest
                    : insert(
                        open,
                        file.getKey(),
                        latest == null ? 1 : latest.version() + 1,
                        revision,
                        file.getValue()));
          }
          return saved;
        });
  }

  /** Gives a file a new version with the same content, which sees the others as they are now. */
  public Stored renew(String name) {
    return journal.transact(
        open -> {
          long revision = nextRevision(open);
          Stored latest = asOf(open, name, NEWEST).orElseThrow();
          return insert(open, name, latest.version() + 1, revision, latest.content());
        });
  }

  /** With all its versions. Only for a file that no process uses any more. */
  public void delete(String name) {
    journal.transact(open -> Sql.update(open, "delete from params where name = ?", name));
  }

  public Optional<Stored> latest(String name) {
    return asOf(name, NEWEST);
  }

  public Optional<Stored> asOf(String name, long revision) {
    return journal.call(open -> asOf(open, name, revision));
  }

  public Optional<Stored> version(String name, int version) {
    String query = SELECT + "where name = ? and version = ?";
    return journal.call(open -> Sql.first(open, query, ParamStore::stored, name, version));
  }

  public List<Stored> allLatest() {
    String query = SELECT + "where " + IS_LATEST + " order by name";

    return journal.call(open -> Sql.list(open, query, ParamStore::stored));
  }

  /** Those that the latest versions were imported with. */
  public List<String> connections() {
    String query =
        "select distinct connection_name from params where connection_name is not null and "
            + IS_LATEST;
    return journal.call(open -> Sql.list(open, query, row -> row.getString(1)));
  }

  public List<String> changedAfter(long revision) {
    String query = "select distinct name from params where revision > ?";
    return journal.call(open -> Sql.list(open, query, row -> row.getString(1), revision));
  }

  private long nextRevision(Connection open) throws SQLException {
    return journal
        .syntax()
        .returning(open, "update params_revision set revision = revision + 1", "revision")
        .orElseThrow();
  }

  private static Stored insert(
      Connection open, String name, int version, long revision, Content content)
      throws SQLException {
    Sql.update(
        open,
        "insert into params (name, version, revision, body, sealed, connection_name) values (?, ?, ?, ?, ?, ?)",
        name,
        version,
        revision,
        content.text(),
        content.sealed(),
        content.connection());
    return new Stored(name, version, revision, content);
  }

  private Optional<Stored> asOf(Connection open, String name, long revision) throws SQLException {
    String query =
        SELECT
            + "where name = ? and revision <= ? order by version desc"
            + journal.syntax().limit("1");
    return Sql.first(open, query, ParamStore::stored, name, revision);
  }

  private static Stored stored(ResultSet row) throws SQLException {
    return new Stored(
        row.getString(1),
        row.getInt(2),
        row.getLong(3),
        new Content(Sql.orEmpty(row, 4), row.getString(5), row.getString(6)));
  }
}
