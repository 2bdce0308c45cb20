package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.Begin;
import io.strait.config.command.SetupCommands;
import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.remote.Sender;
import io.strait.node.replication.counts.Recount;
import io.strait.node.replication.extract.WholeRows;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds, moves and deletes processes and trails. */
final class Setup {
  private final Incarnation.Joined node;
  private final Services services;

  Setup(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
  }

  /**
   * BEGIN NOW is now, so the source must be known now: from the parameters, or else from DBLOGIN.
   */
  Reply addExtract(String name, @Nullable Begin begin, Handlers.Context context) {
    long fromMicros =
        begin instanceof Begin.AtTime at && at.instant().isAfter(Instant.now())
            ? Repositioning.micros(at)
            : 0;
    Begin start = begin == null || fromMicros > 0 ? new Begin.Now() : begin;
    Catalog catalog = services.catalog().read();
    Optional<ExtractParams> params = services.files().newest(name, ExtractParams.class);
    Optional<String> named = params.flatMap(file -> services.connectionOf(catalog, file, name));
    String connection = named.isPresent() ? named.get() : context.login();

    if (connection == null) {
      throw new InputException(
          "the source of "
              + name
              + " is not known; first store its parameters with a USERIDALIAS, or give DBLOGIN in the same script or shell");
    }
    Selection selection = params.map(Selection::of).orElse(null);
    Results results = new Results();
    Endpoint endpoint =
        named.isPresent()
            ? services.logins(catalog).endpoint(connection, params.orElseThrow().login())
            : context.endpoint();
    try (SourceDatabase source = services.openSource(endpoint)) {
      List<TableName> tables =
          selection == null
              ? List.of()
              : source.tables(selection).stream()
                  .filter(table -> table.isAskedForBy(selection))
                  .map(SourceView.Candidate::name)
                  .toList();
      results.weigh("source", source.check(tables, true));
      if (!results.hasFailed()) {
        // Changes are kept from here on, and may be made long before the first START.
        params.ifPresent(known -> new WholeRows(source).askIfFree(known));
        Group added =
            addExtract(Group.extract(name, connection), source, selection, start, results);
        services.catalog().propose(new CatalogEvent.CaptureDeferred(name, fromMicros));
        results.say(added + " added. It captures from " + added.registeredAt() + " on.");
      }
    }
    return results.reply();
  }

  Group addExtract(
      Group extract, SourceDatabase source, @Nullable Selection selection, Results results) {
    return addExtract(extract, source, selection, new Begin.Now(), results);
  }

  /** It is listed before the source is touched, so that whatever breaks, DELETE can clean up. */
  private Group addExtract(
      Group extract,
      SourceDatabase source,
      @Nullable Selection selection,
      Begin begin,
      Results results) {
    services.catalog().propose(new CatalogEvent.GroupAdded(extract));
    try {
      return register(extract, source, selection, begin, results);
    } catch (Fault | InputException failed) {
      source.unregister(requireNonNull(extract.capture()));
      services.catalog().propose(new CatalogEvent.GroupDeleted(extract.name(), extract.addedAt()));
      throw failed;
    }
  }

  Group register(
      Group extract, SourceDatabase source, @Nullable Selection selection, Results results) {
    return register(extract, source, selection, new Begin.Now(), results);
  }

  private Group register(
      Group extract,
      SourceDatabase source,
      @Nullable Selection selection,
      Begin begin,
      Results results) {
    String capture = requireNonNull(extract.capture());
    Position start =
        Repositioning.register(
            source,
            capture,
            selection,
            begin,
            0,
            line -> {
              results.say(line);
              services.report(extract.name(), line);
            });
    services.report(
        extract.name(),
        "Added, with the capture " + capture + " from source position " + start + ".");
    return services
        .catalog()
        .propose(new CatalogEvent.CaptureRegistered(extract.name(), capture, start))
        .group(extract.name());
  }

  Reply addReader(String name, Group.Kind kind, String named, @Nullable Begin begin) {
    String trail = services.catalog().read().trailMeant(named);
    Placement wanted =
        begin == null
            ? new Placement(trail, 1, 0)
            : new TrailPlaces(services.trails(), trail).find(begin);
    Group added =
        services
            .catalog()
            .propose(new CatalogEvent.GroupAdded(Group.reader(name, kind, wanted, null)))
            .group(name);
    try {
      new FilterColumns(services).haveLogged(added);
    } catch (Fault startAsksAgain) {
      services.report(name, startAsksAgain.describe());
    }
    long start = requireNonNull(added.placement()).startEvent();
    String line =
        added
            + " added. It reads trail "
            + trail
            + " from event "
            + start
            + (begin == null ? ", or from its checkpoint if it has had one." : ".")
            + (start > 1
                ? " Events 1 to "
                    + (start - 1)
                    + (begin == null ? " have been purged." : " are skipped.")
                : "");
    services.report(name, line);
    return Results.of(line);
  }

  Reply addTask(String name, Group.Kind kind, @Nullable String trail) {
    Placement place =
        trail == null ? null : new Placement(services.catalog().read().trailMeant(trail), 1, 0);
    Group task = Group.task(name, kind, place);
    Group same = services.catalog().read().groups().get(name);
    if (same != null && same.task() && same.kind() == kind && place == null) {
      return Results.of(same + " is a task already.");
    }
    services.catalog().propose(new CatalogEvent.GroupAdded(task));
    services.report(name, "Added, as a task.");
    return Results.of(task + " added, as a task that runs once for each START.");
  }

  /** A remote trail is claimed where it lies, when its writer first reaches it. */
  Reply addTrail(SetupCommands.AddTrail add) {
    Group writer = services.catalog().read().group(add.writer());
    if (writer.type() != Groups.Type.EXTRACT) {
      throw new InputException(writer + " writes no trail; name an extract");
    }
    if (!add.remote()) {
      services.catalog().propose(new CatalogEvent.TrailClaimed(add.trail(), writer.name()));
    }
    return Results.of(
        (add.remote() ? "RMTTRAIL " : "EXTTRAIL ") + add.trail() + " added for " + writer + ".");
  }

  Reply deleteTrails(NamePattern names) {
    List<String> trails =
        services.catalog().read().trails().keySet().stream()
            .filter(trail -> names.isWildcard() ? names.matches(trail) : names.text().equals(trail))
            .toList();
    if (trails.isEmpty() && !names.isWildcard()) {
      throw new InputException("there is no trail " + names.text() + "; INFO TRAIL * lists them");
    }
    deleteTrails(trails);
    return Results.of(
        trails.isEmpty() ? "No trail matches." : "Deleted " + Words.some(trails, "trail") + ".");
  }

  private void deleteTrails(List<String> trails) {
    services
        .catalog()
        .propose(trails.stream().<CatalogEvent>map(CatalogEvent.TrailDeleted::new).toList());
    trails.forEach(services.trails()::delete);
    trails.forEach(trail -> new Sender(trail, services.journal()).forget());
  }

  Reply delete(Groups wanted, boolean force) {
    Results results = new Results();
    Catalog catalog = services.catalog().read();
    for (Group group : catalog.select(wanted)) {
      if (!group.isIn(wanted)) {
        throw new InputException(
            wanted.name()
                + " is a pipeline; remove all of it with DELETE PIPELINE "
                + wanted.name());
      }
      results.attempt(group, "deleted", () -> delete(catalog, group, force, results));
    }
    return results.reply();
  }

  void delete(Catalog catalog, Group group, boolean force, Results results) {
    new Control(node).halt(group);
    if (group.kind() == Group.Kind.MAPPING) {
      new Mappings(node).cleanUp(catalog, group, force, results);
    }
    if (group.captures()) {
      try (SourceDatabase source = services.openSource(catalog, group)) {
        source.unregister(requireNonNull(group.capture()));
      } catch (Fault fault) {
        if (!force) {
          throw new InputException(
              fault.getMessage() + " Its slot would stay behind; try again, or add FORCE.");
        }
        results.say(
            "Drop the slot, publication and event trigger "
                + group.capture()
                + " on the source yourself: "
                + fault.getMessage());
      }
    }
    new TableHandover(services, results).release(catalog, group);
    services.catalog().propose(new CatalogEvent.GroupDeleted(group.name(), group.addedAt()));
    node.processes().retire(group);
    services.journal().forget(group.entityId());
    services.memoryOf(group).replaceAll(List.of());
    Recount.memoryOf(services.journal(), group.entityId()).replaceAll(List.of());
    String direct = OneOffLoads.directTrail(group.name());
    if (group.reads(direct)) {
      catalog
          .writerOf(direct)
          .ifPresent(
              sender ->
                  services
                      .catalog()
                      .propose(new CatalogEvent.TrailsLeft(sender.name(), List.of())));
      deleteTrails(List.of(direct));
    }
    services.report(group.name(), "Deleted.");
    results.say(group + " deleted.");
  }
}
