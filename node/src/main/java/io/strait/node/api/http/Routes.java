package io.strait.node.api.http;

import static java.util.Objects.requireNonNull;

import io.strait.config.api.Api;
import io.strait.config.api.Reply;
import io.strait.node.api.commands.Admin;
import io.strait.node.api.security.Caller;
import io.strait.node.cluster.membership.Incarnation;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which request does what, on a node that is a member. Every subject adds its own routes. */
final class Routes {
  /** Sends its own answer. */
  interface Responder {
    void respond(Exchange exchange, Caller caller) throws IOException, InterruptedException;
  }

  interface Replier {
    Reply reply(Exchange exchange, Caller caller) throws IOException, InterruptedException;
  }

  private final Map<Route, Responder> responders = new LinkedHashMap<>();
  private final AccessCheck gate;

  Routes(Incarnation.Joined node, Admin admin, AccessCheck gate, ConsoleRoutes console) {
    this.gate = gate;
    new AdminRoutes(admin, gate).register(this);
    new PumpRoutes(node).register(this);
    TaskRoutes.register(this, node, gate);
    new MonitorRoutes(node).register(this);
    console.register(this);
  }

  Set<Route> all() {
    return responders.keySet();
  }

  void on(Route route, Responder responder) {
    responders.put(route, responder);
  }

  void json(Route route, Replier replier) {
    on(
        route,
        (exchange, caller) -> {
          Reply reply = replier.reply(exchange, caller);
          exchange.reply(reply instanceof Reply.Failure ? 422 : 200, reply);
        });
  }

  String describe(Exchange exchange) {
    return find(exchange).map(Route::describe).orElse("an unknown request");
  }

  void answer(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    Route route = find(exchange).orElseThrow(() -> unknown(exchange));
    gate.admit(caller, route, exchange);
    requireNonNull(responders.get(route)).respond(exchange, caller);
  }

  private Optional<Route> find(Exchange exchange) {
    return responders.keySet().stream().filter(route -> route.fits(exchange)).findFirst();
  }

  private static Refusal unknown(Exchange exchange) {
    return new Refusal(
        404,
        exchange.path().startsWith("/services/")
            ? "Strait does not serve GoldenGate's REST paths; POST the command, such as {\"command\": \"info all\"}, to "
                + Api.COMMANDS
                + ", or GET /api/v1/status"
            : "there is no such request; /api/v1/openapi.json lists this release's, and both ends of a link need the same release");
  }
}
