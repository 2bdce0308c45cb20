package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;

/** The logins that aliases stand for, each encrypted by the caller. */
public final class CredentialStore {
  private final Journal journal;

  public CredentialStore(Journal journal) {
    this.journal = journal;
  }

  public void put(String alias, String sealed) {
    String insert = "insert into credential (alias, sealed) values (?, ?)";
    String update = "update credential set sealed = ? where alias = ?";
    // If neither meets a row, a delete has come between them, and is taken as the later.
    journal.call(
        open ->
            journal.syntax().insertIfAbsent(open, insert, alias, sealed)
                || Sql.update(open, update, sealed, alias) == 1);
  }

  public void delete(String alias) {
    journal.call(open -> Sql.update(open, "delete from credential where alias = ?", alias));
  }

  public Optional<String> find(String alias) {
    String query = "select sealed from credential where alias = ?";
    return journal.call(open -> Sql.first(open, query, row -> row.getString(1), alias));
  }

  public List<String> aliases() {
    String query = "select alias from credential order by alias";
    return journal.call(open -> Sql.list(open, query, row -> row.getString(1)));
  }
}
