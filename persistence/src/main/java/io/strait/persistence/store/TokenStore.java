package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.time.Instant;
import java.util.List;

/** The API's tokens, of which only hashes are kept. */
public final class TokenStore {
  public record Stored(String name, String role, String hash, Instant addedAt, String addedBy) {}

  private final Journal journal;

  public TokenStore(Journal journal) {
    this.journal = journal;
  }

  /** Returns false if the name is taken. */
  public boolean add(String name, String role, String hash, String addedBy) {
    String statement =
        "insert into token (name, role, hash, added_at, added_by) values (?, ?, ?, "
            + journal.dialect().now()
            + ", ?)";
    return journal.call(
        open -> journal.syntax().insertIfAbsent(open, statement, name, role, hash, addedBy));
  }

  /** Returns false if there is no such token. */
  public boolean delete(String name) {
    return journal.call(open -> Sql.update(open, "delete from token where name = ?", name)) == 1;
  }

  public List<Stored> all() {
    return journal.call(
        open ->
            Sql.list(
                open,
                "select name, role, hash, added_at, added_by from token order by name",
                row ->
                    new Stored(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        Instant.ofEpochMilli(row.getLong(4)),
                        row.getString(5))));
  }
}
