package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every version of every parameter file. A stored version never changes. */
public final class ParamStore {
  public record Stored(String name, int version, String text) {}

  private static final String SELECT = "select name, version, body from params ";

  private final Journal journal;

  public ParamStore(Journal journal) {
    this.journal = journal;
  }

  /** Stores all of the files or none. One that equals its latest version gets no new one. */
  public List<Stored> save(Map<String, String> textByName) {
    return journal.transact(
        open -> {
          List<Stored> saved = new ArrayList<>();
          for (Map.Entry<String, String> file : textByName.entrySet()) {
            saved.add(save(open, file.getKey(), file.getValue()));
          }
          return saved;
        });
  }

  public Optional<Stored> latest(String name) {
    return journal.call(open -> latest(open, name));
  }

  public Optional<Stored> version(String name, int version) {
    String query = SELECT + "where name = ? and version = ?";
    return journal.call(open -> Sql.first(open, query, ParamStore::stored, name, version));
  }

  public List<Stored> allLatest() {
    String query =
        SELECT
            + "where (name, version) in (select name, max(version) from params group by name)"
            + " order by name";
    return journal.call(open -> Sql.list(open, query, ParamStore::stored));
  }

  private static Stored save(Connection open, String name, String text) throws SQLException {
    Optional<Stored> latest = latest(open, name);
    if (latest.isPresent() && latest.get().text().equals(text)) {
      return latest.get();
    }
    int version = latest.map(Stored::version).orElse(0) + 1;
    Sql.update(
        open, "insert into params (name, version, body) values (?, ?, ?)", name, version, text);
    return new Stored(name, version, text);
  }

  private static Optional<Stored> latest(Connection open, String name) throws SQLException {
    return Sql.first(
        open, SELECT + "where name = ? order by version desc limit 1", ParamStore::stored, name);
  }

  private static Stored stored(ResultSet row) throws SQLException {
    return new Stored(row.getString(1), row.getInt(2), row.getString(3));
  }
}
