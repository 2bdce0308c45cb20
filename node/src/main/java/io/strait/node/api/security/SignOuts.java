package io.strait.node.api.security;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.store.EndedSessionStore;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which of the console's sessions have been signed out.
 *
 * <p>Invariant: the journal is asked at each request, so a sign-out holds on every node at once.
 * While the journal is away, only a session that is in use on this node goes on, so that an open
 * console can show the outage. Such a session can only look: commands need the audit log.
 */
public final class SignOuts {
  private static final long IN_USE_NANOS = Duration.ofSeconds(15).toNanos();

  private final EndedSessionStore store;
  private final Map<String, Long> acceptedAt = new ConcurrentHashMap<>();

  public SignOuts(Journal journal) {
    store = new EndedSessionStore(journal);
  }

  public void add(ConsolePasses.Session session) {
    acceptedAt.remove(session.signature());
    store.add(session.signature(), session.expires());
  }

  /** Asks the journal. */
  public boolean has(ConsolePasses.Session session) {
    if (store.has(session.signature())) {
      acceptedAt.remove(session.signature());
      return true;
    }
    accept(session);
    return false;
  }

  /** For a session that this node has just issued or checked. */
  public void accept(ConsolePasses.Session session) {
    dropUnused();
    acceptedAt.put(session.signature(), System.nanoTime());
  }

  public boolean goesOnWithoutJournal(ConsolePasses.Session session) {
    dropUnused();
    return acceptedAt.replace(session.signature(), System.nanoTime()) != null;
  }

  private void dropUnused() {
    acceptedAt.values().removeIf(at -> System.nanoTime() - at > IN_USE_NANOS);
  }
}
