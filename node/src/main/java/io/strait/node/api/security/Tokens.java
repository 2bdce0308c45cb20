package io.strait.node.api.security;

import io.strait.config.InputException;
import io.strait.config.access.Role;
import io.strait.config.access.Token;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.store.TokenStore;
import java.security.PublicKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The cluster's tokens.
 *
 * <p>Invariant: a token is accepted only if the journal listed it at most {@link #TRUSTED_FOR}
 * before the request. So a revocation holds on every node by then, even on one that is cut off.
 */
public final class Tokens {
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(2);

  private record Listing(long readAt, Map<String, Caller> byHash) {}

  private final TokenStore store;
  private final PublicKey clusterKey;

  /** However many unknown tokens arrive, they take one of the journal's connections. */
  private final ReentrantLock reading = new ReentrantLock();

  private volatile Listing listing = new Listing(System.nanoTime(), Map.of());

  public Tokens(Journal journal, PublicKey clusterKey) {
    store = new TokenStore(journal);
    this.clusterKey = clusterKey;
  }

  public Token add(String name, Role role, Caller by) {
    Token token = Token.issue(clusterKey);
    if (!store.add(name, role.name(), token.hash(), by.name())) {
      throw new InputException(
          "there is a token " + name + " already; choose another name, or DELETE TOKEN " + name);
    }
    return token;
  }

  public void delete(String name) throws InterruptedException {
    if (!store.delete(name)) {
      throw new InputException("there is no token " + name + "; INFO TOKEN lists them");
    }
    readSince(System.nanoTime());
  }

  public List<TokenStore.Stored> all() {
    return store.all();
  }

  public Optional<Caller> holderOf(Token token) throws InterruptedException {
    return token.isOf(clusterKey) ? holderOfHash(token.hash()) : Optional.empty();
  }

  public Optional<Caller> holderOfHash(String hash) throws InterruptedException {
    long now = System.nanoTime();
    Listing known = listing;

    if (now - known.readAt() > TRUSTED_FOR.toNanos() || !known.byHash().containsKey(hash)) {
      known = readSince(now);
    }
    return Optional.ofNullable(known.byHash().get(hash));
  }

  private Listing readSince(long time) throws InterruptedException {
    reading.lockInterruptibly();
    try {
      if (listing.readAt() - time <= 0) {
        long now = System.nanoTime();
        Map<String, Caller> byHash = new HashMap<>();
        for (TokenStore.Stored stored : store.all()) {
          byHash.put(stored.hash(), new Caller(stored.name(), Role.valueOf(stored.role())));
        }
        listing = new Listing(now, byHash);
      }
      return listing;
    } finally {
      reading.unlock();
    }
  }
}
