package io.strait.node.api.http;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.access.Role;
import io.strait.config.api.DirectLoad;
import io.strait.config.api.Reply;
import io.strait.config.api.TrailTransfer;
import io.strait.config.names.Names;
import io.strait.node.api.commands.TrailFiles;
import io.strait.node.api.security.Caller;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.DirectLoads;
import io.strait.node.cluster.remote.PumpProtocol;
import io.strait.node.cluster.remote.TrailReceiver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The requests of one-off tasks and of the trail tools. */
final class TaskRoutes {
  private static final Route ATTEND = Route.post(PumpProtocol.ATTEND, Role.PUMP);
  private static final Route EXPORT = Route.post(TrailTransfer.EXPORT, Role.ADMINISTRATOR);
  private static final Route IMPORT =
      new Route(
          "POST",
          TrailTransfer.IMPORT,
          Role.ADMINISTRATOR,
          PumpProtocol.LONGEST_REQUEST + TrailTransfer.PAGE_BYTES);

  private final Incarnation.Joined node;
  private final AccessCheck gate;

  private TaskRoutes(Incarnation.Joined node, AccessCheck gate) {
    this.node = node;
    this.gate = gate;
  }

  static void register(Routes routes, Incarnation.Joined node, AccessCheck gate) {
    TaskRoutes these = new TaskRoutes(node, gate);
    routes.json(ATTEND, these::attend);
    routes.on(EXPORT, these::export);
    routes.json(IMPORT, these::store);
  }

  private Reply attend(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    DirectLoad.Request request = exchange.json(DirectLoad.Request.class);
    String trail = exchange.parameter("trail");
    String writer = exchange.parameter("writer");
    TrailReceiver.requireRemote(trail, writer);
    AccessCheck.Action serve =
        () -> new DirectLoads(node.services(), node.processes()).serve(request, trail, writer);
    return request.step() == DirectLoad.Step.BEGIN
        ? gate.perform(
            caller, ATTEND.least(), "RMTTASK of " + writer + " through " + trail, exchange, serve)
        : serve.run();
  }

  private void export(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    TrailTransfer.Export request = exchange.json(TrailTransfer.Export.class);
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    gate.perform(
        caller,
        EXPORT.least(),
        "EXPORT TRAIL " + Names.trail(request.trail()) + ", EXTSEQNO " + request.from().next(),
        exchange,
        () -> {
          try {
            new TrailFiles(node).export(request, page);
          } catch (IOException inMemory) {
            throw new UncheckedIOException(inMemory);
          }
          return new Reply.Messages(List.of());
        });
    exchange.send(200, "application/octet-stream", page.toByteArray());
  }

  private Reply store(Exchange exchange, Caller caller) throws IOException, InterruptedException {
    InputStream body = exchange.body();
    TrailTransfer.Import request = TrailTransfer.readJson(body, TrailTransfer.Import.class);
    TrailTransfer.Header header = TrailTransfer.readJson(body, TrailTransfer.Header.class);
    List<byte[]> frames = new ArrayList<>();
    long left = IMPORT.mostBytes();
    for (byte[] frame = TrailTransfer.read(body, left);
        frame.length > 0;
        frame = TrailTransfer.read(body, left)) {
      frames.add(frame);
      left -= frame.length;
    }
    return gate.perform(
        caller,
        IMPORT.least(),
        "IMPORT TRAIL " + Names.trail(requireNonNullElse(request.trail(), header.trail())),
        exchange,
        () -> new TrailFiles(node).store(request, header, frames));
  }
}
