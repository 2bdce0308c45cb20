package io.strait.node.http;

import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import io.strait.node.admin.Admin;
import io.strait.node.cluster.Incarnation;
import io.strait.node.pump.PumpProtocol;
import io.strait.persistence.trail.TrailEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Which request does what, on a node that is a member. */
final class Routes {
  private final Incarnation.Joined node;
  private final Admin admin;

  Routes(Incarnation.Joined node) {
    this.node = node;
    admin = new Admin(node);
  }

  void answer(Exchange exchange) throws IOException, InterruptedException {
    if (exchange.is("POST", PumpProtocol.OPEN)) {
      TrailEvent head =
          node.receiver().open(exchange.parameter("trail"), exchange.parameter("writer"));
      ByteArrayOutputStream answer = new ByteArrayOutputStream();
      PumpProtocol.writeOpened(new PumpProtocol.Opened(head, node.watch().apis()), answer);
      exchange.send(200, "application/octet-stream", answer.toByteArray());
      return;
    }
    Optional<Reply> reply = reply(exchange);
    if (reply.isPresent()) {
      exchange.reply(reply.get() instanceof Reply.Failure ? 422 : 200, reply.get());
    } else {
      exchange.fail(404, "there is no such request; use the same release at both ends");
    }
  }

  private Optional<Reply> reply(Exchange exchange) throws IOException, InterruptedException {
    if (exchange.is("POST", Api.COMMANDS)) {
      return Optional.of(admin.run(exchange.json(CommandRequest.class)));
    }
    if (exchange.is("POST", Api.PARAMS)) {
      return Optional.of(admin.params().store(exchange.json(Reply.ParamFiles.class).files()));
    }
    if (exchange.is("POST", Api.PIPELINES)) {
      return Optional.of(admin.pipelines().setUp(exchange.json(ReplicateRequest.class)));
    }
    if (exchange.is("POST", PumpProtocol.APPEND)) {
      node.receiver()
          .append(
              exchange.parameter("trail"),
              exchange.parameter("writer"),
              PumpProtocol.readEvents(exchange.body()));
      return Optional.of(new Reply.Messages(List.of()));
    }
    Optional<String> pipeline = exchange.nameBelow(Api.PIPELINES);
    if (pipeline.isPresent()) {
      return Optional.of(admin.pipelines().follow(pipeline.get()));
    }
    return exchange.nameBelow(Api.PARAMS).map(admin.params()::latest);
  }
}
