package io.strait.node.api.http;

import io.strait.config.access.Role;
import io.strait.config.access.Token;
import io.strait.config.api.Reply;
import io.strait.config.names.Names;
import io.strait.node.api.security.Audit;
import io.strait.node.api.security.Caller;
import io.strait.node.api.security.ConsolePasses;
import io.strait.node.api.security.SignOuts;
import io.strait.node.api.security.Tokens;
import io.strait.node.cluster.remote.RemoteCluster;
import io.strait.node.cluster.secrets.ClusterKeys;
import io.strait.node.cluster.secrets.Secret;
import io.strait.node.support.fault.Words;
import io.strait.persistence.journal.JournalException;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** Finds out who is asking, decides whether they may, and keeps the audit log of both. */
final class AccessCheck {
  interface Action {
    Reply run() throws InterruptedException;
  }

  private interface TokenLookup {
    Optional<Caller> holder() throws InterruptedException;
  }

  private static final Caller SECRET_HOLDER = new Caller(Names.SECRET_HOLDER, Role.ADMINISTRATOR);

  private final ClusterKeys keys;
  private final Tokens tokens;
  private final ConsolePasses passes;
  private final SignOuts signOuts;
  private final Audit audit;
  private final BooleanSupplier journalIsAway;

  AccessCheck(
      ClusterKeys keys,
      Tokens tokens,
      ConsolePasses passes,
      SignOuts signOuts,
      Audit audit,
      BooleanSupplier journalIsAway) {
    this.keys = keys;
    this.tokens = tokens;
    this.passes = passes;
    this.signOuts = signOuts;
    this.audit = audit;
    this.journalIsAway = journalIsAway;
  }

  /** {@code what} is our own name for the request: nothing that a stranger wrote is stored. */
  Caller identify(Exchange exchange, String what) throws InterruptedException {
    if (exchange.bearer().startsWith(ConsolePasses.SESSION)) {
      return bySession(exchange.bearer())
          .orElseThrow(() -> turnAway(exchange, what, "the session has ended", "sign in again"));
    }
    Optional<Token> token = exchange.token();
    Optional<Caller> caller =
        token.isPresent() ? fromJournal(() -> tokens.holderOf(token.get())) : bySecret(exchange);
    String reason =
        token.isPresent() ? "the token is unknown or revoked" : "the secret is missing or wrong";
    return caller.orElseThrow(
        () -> turnAway(exchange, what, reason, "give the cluster's secret, or one of its tokens"));
  }

  Refusal turnAway(Exchange exchange, String what, String reason, String remedy) {
    audit.refused(null, exchange.origin(), what, reason);
    return new Refusal(401, reason + "; " + remedy);
  }

  private Optional<Caller> bySession(String session) throws InterruptedException {
    Optional<ConsolePasses.Session> signed = passes.read(session);
    if (signed.isEmpty() || isSignedOut(signed.get())) {
      return Optional.empty();
    }
    String hash = signed.get().tokenHash();
    return (hash == null
            ? Optional.of(SECRET_HOLDER)
            : fromJournal(() -> tokens.holderOfHash(hash)))
        .map(ConsolePasses::limited);
  }

  private boolean isSignedOut(ConsolePasses.Session session) {
    try {
      if (!journalIsAway.getAsBoolean()) {
        return signOuts.has(session);
      }
    } catch (JournalException e) {
      LoggerFactory.getLogger(AccessCheck.class).debug("A session could not be checked", e);
    }
    if (signOuts.goesOnWithoutJournal(session)) {
      return false;
    }
    throw new Refusal(503, "a session cannot be checked while the journal database is unavailable");
  }

  private Optional<Caller> fromJournal(TokenLookup lookup) throws InterruptedException {
    if (journalIsAway.getAsBoolean()) {
      throw tokensUnavailable();
    }
    try {
      return lookup.holder();
    } catch (JournalException e) {
      throw tokensUnavailable();
    }
  }

  private static Refusal tokensUnavailable() {
    return new Refusal(503, "a token cannot be checked while the journal database is unavailable");
  }

  private Optional<Caller> bySecret(Exchange exchange) {
    byte[] credential = exchange.credential();
    for (Secret secret : keys.validSecrets()) {
      if (secret.is(credential)) {
        return Optional.of(SECRET_HOLDER);
      } else if (MessageDigest.isEqual(secret.keyFor(RemoteCluster.PUMP_KEY), credential)) {
        return Optional.of(new Caller(Names.SECRET_HOLDER, Role.PUMP));
      }
    }
    return Optional.empty();
  }

  /** Decides from the headers alone, before any of the body is read. */
  void admit(Caller caller, Route route, Exchange exchange) {
    require(caller, route.least(), route.describe(), exchange);
    if (exchange.declaredLength() > route.mostBytes()) {
      String reason = "the request is larger than " + Words.size(route.mostBytes());
      audit.refused(caller, exchange.origin(), route.describe(), reason);
      throw new Refusal(413, reason + "; send it in parts");
    }
  }

  Reply perform(Caller caller, Role needed, String what, Exchange exchange, Action action)
      throws InterruptedException {
    require(caller, needed, what, exchange);
    if (needed == Role.VIEWER) {
      return action.run();
    }
    long line;
    try {
      line = audit.begin(caller, exchange.origin(), what);
    } catch (JournalException e) {
      throw new Refusal(503, "the journal database is unavailable: " + e.getMessage());
    }
    try {
      Reply reply = action.run();
      audit.end(
          line, reply instanceof Reply.Failure failure ? "failed: " + failure.error() : "done");
      return reply;
    } catch (RuntimeException e) {
      audit.end(line, "failed: " + e.getMessage());
      throw e;
    }
  }

  private void require(Caller caller, Role needed, String what, Exchange exchange) {
    if (!caller.role().includes(needed)) {
      String reason =
          "this needs the role "
              + needed.word()
              + ", and "
              + caller.name()
              + " has the role "
              + caller.role().word();
      audit.refused(caller, exchange.origin(), what, reason);
      throw new Refusal(403, reason + "; use a token with that role");
    }
  }
}
