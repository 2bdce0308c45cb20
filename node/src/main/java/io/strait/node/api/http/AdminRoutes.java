package io.strait.node.api.http;

import io.strait.config.access.Role;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.ImportRequest;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import io.strait.config.command.CommandParser;
import io.strait.node.api.commands.Admin;
import io.strait.node.api.commands.DbSession;
import io.strait.node.api.security.Caller;
import java.io.IOException;

/** The requests that carry commands, parameter files and {@code strait replicate}. */
final class AdminRoutes {
  private static final Route READ_PARAMS = Route.get(Api.PARAMS + "/", Role.VIEWER);
  private static final Route STORE_PARAMS = Route.post(Api.PARAMS, Role.ADMINISTRATOR);
  private static final Route SET_UP = Route.post(Api.PIPELINES, Role.ADMINISTRATOR);
  private static final Route FOLLOW = Route.get(Api.PIPELINES + "/", Role.VIEWER);

  private final Admin admin;
  private final AccessCheck gate;

  AdminRoutes(Admin admin, AccessCheck gate) {
    this.admin = admin;
    this.gate = gate;
  }

  void register(Routes routes) {
    routes.json(Route.post(Api.COMMANDS, Role.VIEWER), this::command);
    routes.json(STORE_PARAMS, this::storeParams);
    routes.json(
        READ_PARAMS, (exchange, caller) -> admin.params().latest(READ_PARAMS.nameIn(exchange)));
    routes.json(SET_UP, this::setUpPipeline);
    routes.json(FOLLOW, (exchange, caller) -> admin.pipelines().follow(FOLLOW.nameIn(exchange)));
  }

  private Reply command(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    CommandRequest request = exchange.json(CommandRequest.class);
    Command command = CommandParser.parse(request.command());
    return gate.perform(
        caller,
        command.leastRole(),
        AuditText.of(command, request.command(), DbSession.loginIn(request)),
        exchange,
        () -> admin.run(command, request, caller));
  }

  private Reply storeParams(Exchange exchange, Caller caller)
      throws IOException, InterruptedException {
    ImportRequest files = exchange.json(ImportRequest.class);
    return gate.perform(
        caller,
        STORE_PARAMS.least(),
        AuditText.of(files),
        exchange,
        () -> admin.params().store(files));
  }

  private Reply setUpPipeline(Exchange exchange, Caller caller)
      throws IOException, InterruptedException {
    ReplicateRequest request = exchange.json(ReplicateRequest.class);
    return gate.perform(
        caller,
        SET_UP.least(),
        AuditText.of(request),
        exchange,
        () -> admin.pipelines().setUp(request));
  }
}
