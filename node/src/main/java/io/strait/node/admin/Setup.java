package io.strait.node.admin;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.SetupCommands;
import io.strait.config.names.Groups;
import io.strait.config.params.ExtractParams;
import io.strait.node.capture.Selection;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.catalog.Catalog;
import io.strait.node.catalog.CatalogEvent;
import io.strait.node.catalog.Group;
import io.strait.node.cluster.Incarnation;
import io.strait.node.problem.Fault;
import io.strait.node.process.ProcessReport;
import io.strait.node.process.Services;
import io.strait.node.run.Phase;
import io.strait.node.run.Placement;
import io.strait.node.run.Progress;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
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
  Reply addExtract(String name, @Nullable String login) {
    Optional<ExtractParams> params =
        services.params().latest(name).map(file -> Services.parse(file, ExtractParams.class));
    String connection = params.map(ExtractParams::connection).orElse(login);
    if (connection == null) {
      throw new InputException(
          "the source of "
              + name
              + " is not known; first store its parameters with a USERIDALIAS, or give DBLOGIN in the same script or shell");
    }
    Selection selection = params.map(Selection::of).orElse(null);
    Results results = new Results();
    try (SourceDatabase source = services.openSource(services.catalog().read(), connection)) {
      List<TableName> tables =
          selection == null
              ? List.of()
              : source.tables(selection).stream().map(SourceDatabase.Candidate::name).toList();
      results.weigh("source", source.check(tables, true));
      if (!results.hasFailed()) {
        Group added = addExtract(Group.extract(name, connection), source, selection, results);
        results.say(
            added
                + " added. The source keeps its log for it from "
                + added.registeredAt()
                + " on.");
      }
    }
    return results.reply();
  }

  /** It is listed before the source is touched, so that whatever breaks, DELETE can clean up. */
  Group addExtract(
      Group extract, SourceDatabase source, @Nullable Selection selection, Results results) {
    services.catalog().propose(new CatalogEvent.GroupAdded(extract));
    try {
      return register(extract, source, selection, results);
    } catch (Fault failed) {
      source.unregister(requireNonNull(extract.capture()));
      services.catalog().propose(new CatalogEvent.GroupDeleted(extract.name(), extract.addedAt()));
      throw failed;
    }
  }

  Group register(
      Group extract, SourceDatabase source, @Nullable Selection selection, Results results) {
    String capture = requireNonNull(extract.capture());
    Position start = source.register(capture, selection, results::say);
    services.report(
        extract.name(),
        "Added, with the capture " + capture + " from source position " + start + ".");
    return services
        .catalog()
        .propose(new CatalogEvent.CaptureRegistered(extract.name(), capture, start))
        .group(extract.name());
  }

  Reply addReader(String name, Group.Kind kind, String trail, SetupCommands.@Nullable Begin begin) {
    Placement wanted = begin == null ? new Placement(trail, 1, 0) : placement(trail, begin);
    Group added =
        services
            .catalog()
            .propose(new CatalogEvent.GroupAdded(Group.reader(name, kind, wanted, null)))
            .group(name);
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
                    + (begin == null ? " have been purged." : " are passed over.")
                : "");
    services.report(name, line);
    return Results.of(line);
  }

  Reply reposition(Groups wanted, SetupCommands.Begin begin) {
    Results results = new Results();
    for (Group group : services.catalog().read().select(wanted)) {
      results.attempt(group, "moved", () -> results.say(reposition(group, begin)));
    }
    return results.reply();
  }

  private String reposition(Group group, SetupCommands.Begin begin) {
    Placement old = group.placement();
    if (old == null) {
      throw new InputException(
          "an extract reads a log, not a trail; DELETE it and add it again to begin anew");
    }
    Progress progress = halt(group).progress();
    Placement next = placement(old.trail(), begin);
    services.catalog().propose(new CatalogEvent.ReaderMoved(group.name(), next, group.capture()));
    long needed = group.needsFrom(progress);
    long pending = needed == progress.event() ? needed + 1 : needed;
    String line =
        group + " will go on at event " + next.startEvent() + " of trail " + old.trail() + ".";
    if (next.startEvent() > pending) {
      line +=
          " Events " + pending + " to " + (next.startEvent() - 1) + " are passed over, unapplied.";
    } else if (next.startEvent() < pending) {
      line +=
          " Events "
              + next.startEvent()
              + " to "
              + (pending - 1)
              + " will be applied a second time.";
    }
    services.report(group.name(), line);
    return line;
  }

  private Placement placement(String trail, SetupCommands.Begin begin) {
    long next = services.trails().extent(trail).last() + 1;
    long event = begin instanceof SetupCommands.Begin.AtEvent at ? Math.max(1, at.event()) : next;
    if (event > next) {
      throw new InputException(
          "the next event of trail "
              + trail
              + " will be "
              + next
              + "; give that or an earlier one");
    }
    return new Placement(trail, event, System.currentTimeMillis());
  }

  /** A remote trail is claimed where it lies, when its writer first reaches it. */
  Reply addTrail(SetupCommands.AddTrail add) {
    Group writer = services.catalog().read().group(add.writer());
    if (writer.kind() == Group.Kind.REPLICAT) {
      throw new InputException(writer + " writes no trail; name an extract");
    }
    if (!add.remote()) {
      services.catalog().propose(new CatalogEvent.TrailClaimed(add.trail(), writer.name()));
    }
    return Results.of(
        (add.remote() ? "RMTTRAIL " : "EXTTRAIL ") + add.trail() + " added for " + writer + ".");
  }

  Reply deleteTrail(String trail) {
    if (!services.catalog().read().trails().containsKey(trail)) {
      throw new InputException("there is no trail " + trail + "; INFO TRAIL * lists them");
    }
    services.catalog().propose(new CatalogEvent.TrailDeleted(trail));
    services.trails().delete(trail);
    return Results.of("Trail " + trail + " deleted.");
  }

  Reply delete(Groups wanted, boolean force) {
    Results results = new Results();
    Catalog catalog = services.catalog().read();
    for (Group group : catalog.select(wanted)) {
      results.attempt(group, "deleted", () -> delete(catalog, group, force, results));
    }
    return results.reply();
  }

  private void delete(Catalog catalog, Group group, boolean force, Results results) {
    halt(group);
    if (group.kind() == Group.Kind.EXTRACT) {
      try (SourceDatabase source = services.openSource(catalog, group.order().connection())) {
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
    services.catalog().propose(new CatalogEvent.GroupDeleted(group.name(), group.addedAt()));
    node.processes().retire(group);
    services.journal().forget(group.entityId());
    services.report(group.name(), "Deleted.");
    results.say(group + " deleted.");
  }

  /** Refuses a process that runs, and turns one that has abended into a stopped one. */
  private ProcessReport halt(Group group) {
    ProcessReport report = node.processes().inspectPatiently(group);
    if (report.phase() != Phase.STOPPED && report.phase() != Phase.ABENDED) {
      throw new InputException("it is " + report.phase() + "; STOP it first");
    }
    if (group.order().run()) {
      Catalog stopped =
          services.catalog().propose(new CatalogEvent.Ordered(group.name(), group.order().stop()));
      return node.processes().inspectPatiently(stopped.group(group.name()));
    }
    return report;
  }
}
