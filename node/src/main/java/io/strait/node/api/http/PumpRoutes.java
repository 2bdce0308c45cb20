package io.strait.node.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.access.Role;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.api.security.Caller;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.remote.PumpProtocol;
import io.strait.node.cluster.remote.Sender;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.event.TrailEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * The requests with which another cluster's pump writes a trail here, and answers this cluster's
 * own.
 */
final class PumpRoutes {
  private static final Route OPEN = new Route("POST", PumpProtocol.OPEN, Role.PUMP, 0);

  // The protocol's limit leaves out the length that stands before each event.
  private static final Route APPEND =
      new Route("POST", PumpProtocol.APPEND, Role.PUMP, PumpProtocol.LONGEST_REQUEST + (1 << 20));

  private static final Route LISTEN = Route.post(PumpProtocol.LISTEN, Role.PUMP);
  private static final Route ANSWER =
      new Route("POST", PumpProtocol.ANSWER, Role.PUMP, APPEND.mostBytes());

  private static final Duration LONGEST_WAIT_FOR_MEMORY = Duration.ofMinutes(1);

  private final Incarnation.Joined node;

  PumpRoutes(Incarnation.Joined node) {
    this.node = node;
  }

  void register(Routes routes) {
    routes.on(OPEN, this::open);
    routes.on(LISTEN, (exchange, caller) -> listen(exchange));
    routes.json(ANSWER, (exchange, caller) -> answer(exchange));
    routes.json(APPEND, (exchange, caller) -> append(exchange));
  }

  private void open(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    if (!exchange.hasParameters()) {
      exchange.reply(
          200, new Reply.Text("cluster " + node.services().clusterId() + ", as " + caller.name()));
      return;
    }
    TrailEvent head = node.receiver().open(exchange.parameter("trail"), writerOf(exchange));
    ByteArrayOutputStream opened = new ByteArrayOutputStream();
    PumpProtocol.writeOpened(new PumpProtocol.Opened(head, node.watch().apis()), opened);
    exchange.send(200, "application/octet-stream", opened.toByteArray());
  }

  private Reply append(Exchange exchange) throws IOException, InterruptedException {
    try (RowTurn turn = new RowTurn()) {
      // Beside its last event, a request has up to that many bytes of ordinary ones.
      long length = exchange.declaredLength();
      if (length > 2L * RowTurn.SMALL_BYTES && !turn.take(length, LONGEST_WAIT_FOR_MEMORY)) {
        throw new Refusal(503, "its node's memory is taken by other large rows");
      }
      node.receiver()
          .append(
              exchange.parameter("trail"),
              writerOf(exchange),
              PumpProtocol.readEvents(exchange.body()));
    }
    return new Reply.Messages(List.of());
  }

  private void listen(Exchange exchange) throws IOException, InterruptedException {
    PumpProtocol.Requests news =
        node.services()
            .requests()
            .listen(
                exchange.parameter("trail"),
                exchange.parameter("writer"),
                exchange.json(PumpProtocol.Listening.class),
                node.watch().apis());
    exchange.send(200, "application/json", Json.write(news).getBytes(UTF_8));
  }

  private Reply answer(Exchange exchange) throws IOException {
    node.services()
        .requests()
        .answer(
            exchange.parameter("trail"),
            exchange.parameter("writer"),
            exchange.parameter("request"),
            exchange.body().readNBytes((int) exchange.declaredLength()));
    return new Reply.Messages(List.of());
  }

  private static Sender.Writer writerOf(Exchange exchange) {
    return new Sender.Writer(
        exchange.parameter("writer"), exchange.optionalParameter("source").orElse(""));
  }
}
