package io.strait.node.http;

import io.strait.config.access.Role;
import io.strait.config.access.Token;
import io.strait.config.api.Reply;
import io.strait.config.names.Names;
import io.strait.node.problem.Words;
import io.strait.node.pump.RemoteCluster;
import io.strait.node.security.Audit;
import io.strait.node.security.Caller;
import io.strait.node.security.ClusterKeys;
import io.strait.node.security.Secret;
import io.strait.node.security.Tokens;
import io.strait.persistence.journal.JournalException;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Finds out who is asking, decides whether they may, and keeps the audit log of both. */
final class Gate {
  interface Action {
    Reply run() throws InterruptedException;
  }

  private final ClusterKeys keys;
  private final Tokens tokens;
  private final Audit audit;
  private final BooleanSupplier journalIsAway;

  Gate(ClusterKeys keys, Tokens tokens, Audit audit, BooleanSupplier journalIsAway) {
    this.keys = keys;
    this.tokens = tokens;
    this.audit = audit;
    this.journalIsAway = journalIsAway;
  }

  /** {@code what} is our own name for the request: nothing that a stranger wrote is stored. */
  Caller identify(Exchange exchange, String what) throws InterruptedException {
    Optional<Token> token = exchange.token();
    Optional<Caller> caller = token.isPresent() ? holderOf(token.get()) : bySecret(exchange);
    if (caller.isPresent()) {
      return caller.get();
    }
    String reason =
        token.isPresent() ? "the token is unknown or revoked" : "the secret is missing or wrong";
    audit.refused(null, exchange.origin(), what, reason);
    throw new Refusal(401, reason + "; give the cluster's secret, or one of its tokens");
  }

  private Optional<Caller> holderOf(Token token) throws InterruptedException {
    if (journalIsAway.getAsBoolean()) {
      throw tokensUnavailable();
    }
    try {
      return tokens.holderOf(token);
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
        return Optional.of(new Caller(Names.SECRET_HOLDER, Role.ADMINISTRATOR));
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
