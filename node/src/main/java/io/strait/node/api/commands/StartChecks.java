package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.Library;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Addresses;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.DirectLoads;
import io.strait.node.cluster.process.Logins;
import io.strait.node.cluster.process.NamedTables;
import io.strait.node.cluster.process.Outputs;
import io.strait.node.cluster.process.Plan;
import io.strait.node.cluster.process.Replicat;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.SourcePath;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Scope;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.ParamStore;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a START changes in the catalog, given the latest parameters; or why it cannot be. */
final class StartChecks {
  private final Incarnation.Joined node;
  private final Services services;

  StartChecks(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
  }

  Group order(Group group, Steering steering, @Nullable String request) {
    if (group.kind() == Group.Kind.MAPPING && steering.equals(Steering.NONE)) {
      return new Mappings(node).order(group, null, request);
    }
    ParamStore.Stored file = services.files().forStart(group.name());
    Catalog catalog = services.catalog().read();
    List<CatalogEvent> events = new ArrayList<>();
    if (group.kind() == Group.Kind.REPLICAT) {
      ReplicatParams params = services.files().parse(file, ReplicatParams.class);
      refuseLostCascades(catalog, group, file, params);
      Group.Order order =
          group
              .order()
              .start(file.version(), Replicat.connection(services, catalog, file, params), steering)
              .givenBy(request);
      events.add(
          group.task()
              ? new CatalogEvent.TaskOrdered(group.name(), order, placeTask(catalog, group, params))
              : new CatalogEvent.Ordered(group.name(), order));
    } else if (!steering.equals(Steering.NONE)) {
      throw new InputException("only a replicat can skip transactions as it starts");
    } else if (group.kind() == Group.Kind.PLAN) {
      events.add(
          new CatalogEvent.Ordered(
              group.name(), Plan.start(services, group, file).givenBy(request)));
    } else {
      ExtractParams params = services.files().parse(file, ExtractParams.class);
      refuseOtherKind(group, params);
      refuseExcludedUsersOfPump(group, params);
      String connection =
          group.kind() == Group.Kind.PUMP ? null : sourceOf(catalog, group, file, params);
      events.addAll(claimTrails(catalog, group, params));
      if (group.captures()) {
        services.catalog().propose(events); // so that their readers are known below
      }
      events.add(
          new CatalogEvent.Ordered(
              group.name(),
              group.order().start(file.version(), connection, steering).givenBy(request)));
    }
    new FilterColumns(services).haveLogged(group);
    NamedTables.beforeStart(services, group);
    Group started = services.catalog().propose(events).group(group.name());
    services.report(group.name(), "Started with version " + file.version() + " of its parameters.");
    return started;
  }

  /** Whether it is a task that only an RMTTASK can feed. */
  boolean awaitsExtract(Group group) {
    Placement last = group.placement();
    return group.task()
        && group.kind() == Group.Kind.REPLICAT
        && (last == null || OneOffLoads.isDirect(last.trail()))
        && services
            .files()
            .newest(group.name(), ReplicatParams.class)
            .filter(params -> params.run().trail() == null && !params.run().special())
            .isPresent();
  }

  /** A stream has no rows in which to repeat what a source's foreign keys change with no log. */
  private void refuseLostCascades(
      Catalog catalog, Group replicat, ParamStore.Stored file, ReplicatParams params) {
    SourcePath path = SourcePath.of(services, catalog, replicat).orElse(null);
    if (path == null
        || replicat.task()
        || params.handler() == null
        || params.settings().ignoresCascades()
        || holdsRows(params.handler(), file)) {
      return;
    }
    Selection mapped = Selection.of(params);
    try (SourceView source = path.open(new Scope())) {
      Selection captured =
          path.extract()
              .flatMap(extract -> services.files().newest(extract.name(), ExtractParams.class))
              .map(Selection::of)
              .orElse(mapped);
      List<TableName> children =
          source.withUnloggedCascades(captured).stream()
              .filter(table -> mapped.selects(List.of(table)))
              .toList();
      if (!children.isEmpty()) {
        throw new InputException(
            "the source does not log what its foreign keys change in "
                + Words.some(children, "table")
                + ", so a stream would lack those changes; leave them out with MAPEXCLUDE, or add IGNORECASCADES to go on without those changes");
      }
    } catch (Fault sourceIsAway) {
      // A backlog can be delivered all the same. The first cascade in it stops the replicat.
    }
  }

  private boolean holdsRows(String handler, ParamStore.Stored file) {
    Library library = services.files().library(file.revision());
    return library.find(handler) == null || HandlerSetup.readProps(handler, library).holdsRows();
  }

  private static void refuseOtherKind(Group group, ExtractParams params) {
    if (!group.task()
        && (params.readsTables()
            || params.outputs().get(0).kind() == ExtractParams.OutputKind.TASK)) {
      throw new InputException(
          "its parameters are those of a load; DELETE it, then ADD EXTRACT "
              + group.name()
              + ", SOURCEISTABLE");
    }
  }

  /** A pump logs in nowhere, so only the user that its file names can stand for the replicats. */
  private static void refuseExcludedUsersOfPump(Group group, ExtractParams params) {
    for (String user : params.excludedUsers()) {
      if (group.kind() == Group.Kind.PUMP && !user.equalsIgnoreCase(params.login().user())) {
        throw new InputException(
            "a trail does not say who made a change, so EXCLUDEUSER "
                + user
                + " cannot be honoured; to leave out replicats' writes, put IGNOREREPLICATES in its place");
      }
    }
  }

  /** A load is applied whole at each START; a source's changes go on from the checkpoint. */
  private Placement placeTask(Catalog catalog, Group task, ReplicatParams params) {
    Placement last = task.placement();
    String named =
        params.run().trail() == null && last != null ? last.trail() : params.run().trail();
    if (named == null || OneOffLoads.isDirect(named)) {
      throw new InputException(
          "it names no EXTFILE to read; if an RMTTASK feeds it, START that extract");
    }
    String trail = catalog.trailMeant(named);
    return new TrailPlaces(services.trails(), trail)
        .ofLastLoad()
        .orElseGet(() -> new Placement(trail, 1, 0));
  }

  private List<CatalogEvent> claimTrails(Catalog catalog, Group group, ExtractParams params) {
    List<CatalogEvent> events = new ArrayList<>();
    List<String> trails = new ArrayList<>();
    for (ExtractParams.TrailOutput output : params.outputs()) {
      if (isHere(output)) {
        if (output.kind() == ExtractParams.OutputKind.TASK) {
          DirectLoads.replicat(catalog, output.trail());
        }
        String trail = Outputs.trailOf(output);
        trails.add(trail);
        catalog
            .writerOf(trail)
            .filter(other -> other.task() && !other.name().equals(group.name()))
            .filter(other -> node.processes().inspectPatiently(other).isIdle())
            .ifPresent(done -> events.add(new CatalogEvent.TrailsLeft(done.name(), List.of())));
      }
    }
    events.add(new CatalogEvent.TrailsLeft(group.name(), trails));
    trails.forEach(trail -> events.add(new CatalogEvent.TrailClaimed(trail, group.name())));
    return events;
  }

  private String sourceOf(
      Catalog catalog, Group extract, ParamStore.Stored file, ExtractParams params) {
    Logins logins = services.logins(catalog);
    if (extract.task()) {
      return logins.required(params.login(), file.content().connection());
    }

    if (extract.registeredAt() == null) {
      throw new InputException("its ADD did not finish; DELETE it and add it again");
    }
    String added = requireNonNull(extract.order().connection());
    String named = logins.connection(params.login(), file.content().connection()).orElse(added);
    String location = catalog.connection(named).open(services.vault()).location();
    // DELETE would otherwise look for the slot in the wrong place, and leave it behind.
    if (!location.equals(catalog.connection(added).open(services.vault()).location())) {
      throw new InputException(
          "it was added for the database of connection %s, which %s is not; if that database has moved, use ALTER CONNECTION %s"
              .formatted(added, named, added));
    }
    return named;
  }

  private boolean isHere(ExtractParams.TrailOutput output) {
    ExtractParams.RemoteHost remote = output.remote();
    return remote == null
        || node.watch().apis().stream()
            .anyMatch(
                api -> Addresses.isSame(api, new InetSocketAddress(remote.host(), remote.port())));
  }
}
