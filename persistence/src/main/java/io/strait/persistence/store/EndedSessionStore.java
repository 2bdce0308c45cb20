package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.time.Duration;

/** The console's sessions that were signed out, for as long as they would otherwise be good. */
public final class EndedSessionStore {
  /** Each node judges a session's expiry by its own clock. */
  private static final Duration KEPT_AFTER_EXPIRY = Duration.ofDays(1);

  private final Journal journal;

  public EndedSessionStore(Journal journal) {
    this.journal = journal;
  }

  public void add(String signature, long expiresAtMillis) {
    String expired = "delete from ended_session where expires_at + ? < " + journal.dialect().now();
    String insert = "insert into ended_session (signature, expires_at) values (?, ?)";
    journal.call(
        open -> {
          Sql.update(open, expired, KEPT_AFTER_EXPIRY.toMillis());
          return journal.syntax().insertIfAbsent(open, insert, signature, expiresAtMillis);
        });
  }

  public boolean has(String signature) {
    String query = "select count(*) from ended_session where signature = ?";
    return journal.call(open -> Sql.number(open, query, signature)) > 0;
  }
}
