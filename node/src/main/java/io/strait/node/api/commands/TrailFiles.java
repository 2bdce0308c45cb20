package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.access.SecretKeys;
import io.strait.config.api.Reply;
import io.strait.config.api.TrailTransfer;
import io.strait.config.names.Names;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Outputs;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.pump.TrailExport;
import io.strait.node.replication.pump.TrailImport;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.TableFilter;
import io.strait.node.spi.connection.Owner;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.format.TrailCipher;
import io.strait.persistence.format.TrailEventFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The node's part in EXPORT TRAIL and IMPORT TRAIL. It keeps nothing between requests. */
public final class TrailFiles {
  /** Lists a trail that no process writes. */
  private static final String IMPORTER = "(import)";

  private final Incarnation.Joined node;
  private final Services services;

  public TrailFiles(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
  }

  /** Of a trail of this cluster, or else of the one that a pump writes in another. */
  public void export(TrailTransfer.Export request, OutputStream out)
      throws IOException, InterruptedException {
    Catalog catalog = services.catalog().read();
    String name = request.trail();
    boolean sealsAll = request.password() != null;
    if (catalog.trails().containsKey(name)) {
      Placement all = new Placement(name, services.trails().extent(name).first(), 0);
      send(
          request,
          null,
          all,
          all.startEvent(),
          new TrailExport(services.trails(), all, null, was -> was || sealsAll),
          out);
      return;
    }
    for (Group pump : catalog.groups().values()) {
      if (pump.kind() != Group.Kind.PUMP || pump.order().paramsVersion() == 0) {
        continue;
      }
      ExtractParams params = services.paramsInForce(pump, ExtractParams.class);
      for (ExtractParams.TrailOutput output : params.outputs()) {
        if (output.trail().equals(name)) {
          exportFor(pump, params, output, request, out);
          return;
        }
      }
    }
    throw new InputException(
        "there is no trail "
            + name
            + ", and no pump has been started that writes one; INFO TRAIL * lists them");
  }

  private void exportFor(
      Group pump,
      ExtractParams params,
      ExtractParams.TrailOutput output,
      TrailTransfer.Export request,
      OutputStream out)
      throws IOException, InterruptedException {
    Placement place = requireNonNull(pump.placement());
    TableFilter filter =
        new TableFilter(
            params, output, table -> false, discard -> services.discard(pump, List.of(discard)));
    send(
        request,
        Trail.remoteWriter(new Owner(services.clusterId(), pump.name(), 0)),
        place,
        pump.needsFrom(node.processes().inspectPatiently(pump).progress()),
        new TrailExport(
            services.trails(),
            place,
            filter,
            was -> request.password() != null || Outputs.encrypts(output, was)),
        out);
  }

  private void send(
      TrailTransfer.Export request,
      @Nullable String writer,
      Placement place,
      long needed,
      TrailExport export,
      OutputStream out)
      throws IOException, InterruptedException {
    TrailTransfer.Page from = request.from();
    long beginning = atTransaction(place.trail(), place.startEvent());
    if (from.last() == 0) {
      from =
          new TrailTransfer.Page(
              Math.max(beginning, from.next() == 0 ? needed : from.next()),
              services.trails().extent(place.trail()).last(),
              0);
    }
    List<TrailEvent> events = new ArrayList<>();
    TrailTransfer.writeJson(out, export.read(from, events));
    TrailTransfer.writeJson(
        out,
        new TrailTransfer.Header(
            TrailEventFormat.VERSION,
            request.trail(),
            writer,
            place.id(),
            beginning,
            request.salt()));
    TrailCipher cipher = cipher(request.password(), request.salt());
    for (TrailEvent event : events) {
      TrailTransfer.write(out, TrailEventFormat.encode(event, cipher));
    }
  }

  /** No trail begins with the rest of a transaction. */
  private long atTransaction(String trail, long from) {
    long number = from;
    while (services
        .trails()
        .event(trail, number)
        .filter(event -> event.batch().kind().continuesTransaction())
        .isPresent()) {
      number++;
    }
    return number;
  }

  /** The frames are those that follow the request's own. */
  public Reply store(TrailTransfer.Import request, TrailTransfer.Header header, List<byte[]> frames)
      throws InterruptedException {
    String name = Names.trail(requireNonNullElse(request.trail(), header.trail()));
    TrailCipher cipher = cipher(request.password(), header.salt());
    List<TrailEvent> events;
    try {
      events =
          frames.stream()
              .map(frame -> TrailEventFormat.decode(header.eventFormat(), frame, cipher))
              .toList();
    } catch (FormatException unreadable) {
      throw new InputException(
          unreadable.getMessage()
              + "; an encrypted file needs the PASSWORD of its export or, if that had none, a cluster with the same secret");
    }
    claim(name, name.equals(header.trail()) ? header.writer() : null);
    return new TrailImport(name, header, services.trails(), node.receiver().borrow(name))
        .add(events);
  }

  private void claim(String trail, @Nullable String pump) {
    String writer = services.catalog().read().trailOrNew(trail).writer();
    if (writer != null && !writer.equals(pump)) {
      throw new InputException(
          "trail %s is written by %s; export what that pump has to send, by this trail's name, or import into another trail"
              .formatted(trail, writer));
    } else if (pump != null) {
      node.receiver().claim(trail, pump);
    } else {
      services
          .catalog()
          .propose(
              List.of(
                  new CatalogEvent.TrailClaimed(trail, IMPORTER),
                  new CatalogEvent.TrailsLeft(IMPORTER, List.of())));
    }
  }

  private TrailCipher cipher(@Nullable String password, String salt) {
    SecretKeys keys = password == null ? services.secret().keys() : new SecretKeys(password);
    return new TrailCipher(keys.derive(salt, TrailTransfer.KEY));
  }
}
