package io.strait.node.http;

import io.strait.config.api.CommandRequest;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import io.strait.config.command.CommandParser;
import io.strait.node.admin.Admin;
import io.strait.node.cluster.Incarnation;
import io.strait.node.pump.PumpProtocol;
import io.strait.node.security.Caller;
import io.strait.persistence.trail.TrailEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;

/** Which request does what, on a node that is a member. */
final class Routes {
  private interface Answer {
    void sendTo(Exchange exchange) throws IOException;
  }

  private final Incarnation.Joined node;
  private final Admin admin;
  private final Gate gate;

  Routes(Incarnation.Joined node, Admin admin, Gate gate) {
    this.node = node;
    this.admin = admin;
    this.gate = gate;
  }

  void answer(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    Route route =
        Route.of(exchange)
            .orElseThrow(
                () ->
                    new Refusal(
                        404, "there is no such request; use the same release at both ends"));
    gate.admit(caller, route, exchange);
    Answer answer =
        switch (route) {
          case COMMAND -> json(command(exchange, caller));
          case STORE_PARAMS -> json(storeParams(exchange, caller));
          case READ_PARAMS -> json(admin.params().latest(route.nameIn(exchange)));
          case SET_UP_PIPELINE -> json(setUpPipeline(exchange, caller));
          case FOLLOW_PIPELINE -> json(admin.pipelines().follow(route.nameIn(exchange)));
          case OPEN_TRAIL -> exchange.hasParameters() ? openTrail(exchange) : json(greet(caller));
          case APPEND_TO_TRAIL -> json(append(exchange));
        };
    answer.sendTo(exchange);
  }

  private Reply command(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    CommandRequest request = exchange.json(CommandRequest.class);
    Command command = CommandParser.parse(request.command());
    return gate.perform(
        caller,
        Permissions.least(command),
        AuditText.of(command, request.command(), request.login()),
        exchange,
        () -> admin.run(command, request.login(), caller));
  }

  private Reply storeParams(Exchange exchange, Caller caller)
      throws IOException, InterruptedException {
    List<Reply.ParamFile> files = exchange.json(Reply.ParamFiles.class).files();
    return gate.perform(
        caller,
        Permissions.least(Route.STORE_PARAMS),
        AuditText.of(files),
        exchange,
        () -> admin.params().store(files));
  }

  private Reply setUpPipeline(Exchange exchange, Caller caller)
      throws IOException, InterruptedException {
    ReplicateRequest request = exchange.json(ReplicateRequest.class);
    return gate.perform(
        caller,
        Permissions.least(Route.SET_UP_PIPELINE),
        AuditText.of(request),
        exchange,
        () -> admin.pipelines().setUp(request));
  }

  private Reply greet(Caller caller) {
    return new Reply.Text("cluster " + node.services().clusterId() + ", as " + caller.name());
  }

  private Answer openTrail(Exchange exchange) throws IOException, InterruptedException {
    TrailEvent head =
        node.receiver().open(exchange.parameter("trail"), exchange.parameter("writer"));
    ByteArrayOutputStream opened = new ByteArrayOutputStream();
    PumpProtocol.writeOpened(new PumpProtocol.Opened(head, node.watch().apis()), opened);
    return to -> to.send(200, "application/octet-stream", opened.toByteArray());
  }

  private Reply append(Exchange exchange) throws IOException, InterruptedException {
    node.receiver()
        .append(
            exchange.parameter("trail"),
            exchange.parameter("writer"),
            PumpProtocol.readEvents(exchange.body()));
    return new Reply.Messages(List.of());
  }

  private static Answer json(Reply reply) {
    return to -> to.reply(reply instanceof Reply.Failure ? 422 : 200, reply);
  }
}
