package io.strait.node.api.http;

import io.strait.config.access.Role;
import io.strait.config.access.Token;
import io.strait.config.api.Api;
import io.strait.config.api.ConsolePass;
import io.strait.config.api.Reply;
import io.strait.node.api.security.Caller;
import io.strait.node.api.security.ConsolePasses;
import io.strait.node.api.security.SignOuts;
import java.io.IOException;
import java.util.List;

/** Signing in to the console, and out. All else that it asks for, any client can. */
record ConsoleRoutes(AccessCheck gate, ConsolePasses passes, SignOuts signOuts) {
  private static final Route TICKET = new Route("POST", Api.CONSOLE_TICKETS, Role.VIEWER, 0);
  private static final Route SESSION =
      new Route("POST", "/api/v1/console/sessions", Role.VIEWER, 0);

  private static final Route SIGN_OUT = new Route("DELETE", SESSION.path(), Role.VIEWER, 0);

  void register(Routes routes) {
    routes.json(TICKET, (exchange, caller) -> passes.ticketFor(session(exchange, caller)));
    routes.json(SESSION, this::session);
    routes.json(SIGN_OUT, (exchange, caller) -> signOut(exchange));
  }

  /** A ticket is a credential for this alone. Returns false for any other request. */
  boolean redeem(Exchange exchange) throws IOException {
    if (!SESSION.fits(exchange) || !exchange.bearer().startsWith(ConsolePasses.TICKET)) {
      return false;
    }
    exchange.reply(
        200,
        passes
            .redeem(exchange.bearer())
            .orElseThrow(
                () ->
                    gate.turnAway(
                        exchange,
                        SESSION.describe(),
                        "the link has been used, has expired or is another node's",
                        "get a new one with: strait console")));
    return true;
  }

  private ConsolePass session(Exchange exchange, Caller caller) {
    if (exchange.bearer().startsWith(ConsolePasses.SESSION)) {
      throw new Refusal(403, "a session cannot be made longer; sign in with a token or the secret");
    }
    ConsolePass issued = passes.sessionFor(caller, exchange.token().map(Token::hash).orElse(null));
    passes.read(issued.pass()).ifPresent(signOuts::accept);
    return issued;
  }

  private Reply signOut(Exchange exchange) {
    signOuts.add(
        passes
            .read(exchange.bearer())
            .orElseThrow(
                () -> new Refusal(400, "give the session that is to end as the credential")));
    return new Reply.Messages(List.of("Signed out."));
  }
}
