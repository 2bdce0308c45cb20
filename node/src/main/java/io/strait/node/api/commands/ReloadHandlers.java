package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.ReloadCommands;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.SourcePath;
import io.strait.node.cluster.process.TargetWriters;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Scope;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
import java.util.Optional;

/**
 * Carries out RELOAD. It refuses what the replicat could not do, and leaves a request for the rest.
 */
final class ReloadHandlers {
  private final Incarnation.Joined node;
  private final Services services;
  private final ReloadCommands.Reload reload;
  private final Catalog catalog;
  private final Group replicat;
  private final TableMap map;
  private final Results results = new Results();

  private ReloadHandlers(Incarnation.Joined node, ReloadCommands.Reload reload) {
    this.node = node;
    this.reload = reload;
    services = node.services();
    catalog = services.catalog().read();
    replicat = catalog.onlineReplicat(reload.replicat());
    map =
        new TableMap(
            services.files().parse(services.files().latest(replicat.name()), ReplicatParams.class));
  }

  static void register(Handlers handlers, Incarnation.Joined node) {
    handlers.on(
        ReloadCommands.Reload.class, (reload, context) -> new ReloadHandlers(node, reload).ask());
  }

  private Reply ask() {
    SourcePath path = SourcePath.required(services, catalog, replicat);
    String capture = path.capture();
    try (SourceView source = path.open(new Scope())) {
      Upstream upstream = path.upstream(new Scope());
      List<TableDefinition> tables = matching(source.captured(capture), upstream.open());
      if (map.params().handler() == null) {
        tables = reloadable(tables, capture, upstream);
      }
      if (results.hasFailed()) {
        results.say("Nothing will be reloaded.");
        return results.reply();
      }
      long id = Math.max(replicat.order().steering().lastReload() + 1, System.currentTimeMillis());
      long taken = node.processes().inspectPatiently(replicat).reloadTaken();
      Catalog asked =
          services
              .catalog()
              .propose(
                  new CatalogEvent.ReloadAsked(
                      replicat.name(), new Steering.Reload(id, reload.pattern()), taken));
      boolean idle = node.processes().inspectPatiently(asked.group(replicat.name())).isIdle();
      source.barrier(capture); // wakes the replicat
      String line =
          replicat
              + " will reload "
              + Words.some(tables.stream().map(TableDefinition::name).toList(), "table")
              + (idle ? " at its next START." : ".");
      services.report(replicat.name(), line);
      results.say(line);
      return results.reply();
    }
  }

  /** As the replicat's trail has them. */
  private List<TableDefinition> matching(List<TableDefinition> captured, Upstream.Passage passage) {
    List<TablePattern> wanted = TablePatterns.parseList(reload.pattern());
    List<TableDefinition> tables =
        captured.stream()
            .flatMap(
                table ->
                    passage
                        .outputOf(table)
                        .filter(
                            arriving ->
                                Selection.matchesAny(wanted, table.lineage())
                                    || Selection.matchesAny(wanted, arriving.lineage()))
                        .stream())
            .filter(table -> map.maps(table.lineage()))
            .toList();
    if (tables.isEmpty()) {
      throw new InputException(
          "no captured table that "
              + replicat
              + " maps matches "
              + reload.pattern()
              + (catalog.extractBehind(replicat).isPresent()
                  ? "; give the name that it has on the source"
                  : "; give the name under which the pump sends it, once the extract and the pump have been restarted with its TABLE statement"));
    }
    return tables;
  }

  private List<TableDefinition> reloadable(
      List<TableDefinition> tables, String capture, Upstream upstream) {
    Access access = services.accessOnceStarted(catalog, replicat, map.params());
    try (TargetSessions opened =
            Connectors.of(access.endpoint()).openTarget(access, map.settings());
        TargetDatabase database = Connectors.of(access.endpoint()).openTargetDatabase(access)) {
      Ownership ownership =
          new Ownership(
              opened.applying(),
              new TargetWriters(
                  services, map.params(), access.endpoint(), database::otherWritersOf),
              capture.equals(replicat.capture()),
              Ownership.byTarget(database.tableStates()),
              () -> Optional.of(upstream));
      List<TableDefinition> taken =
          tables.stream()
              .filter(
                  table ->
                      map.destinations(table.lineage(), database.names()).stream()
                              .filter(to -> accepts(table, to, ownership, database))
                              .count()
                          > 0)
              .toList();
      if (taken.isEmpty() && !results.hasFailed()) {
        results.fail("No table that matches " + reload.pattern() + " can be reloaded.");
      }
      return taken;
    }
  }

  private boolean accepts(
      TableDefinition table, Destination to, Ownership ownership, TargetDatabase database) {
    if (!to.exists() && (map.params().ddl().isOn() || ownership.pipeline())) {
      return true; // the replicat has yet to come to its CREATE TABLE
    }
    Optional<String> obstacle = ownership.obstacleToReload(table, to, database::isEmpty);
    if (obstacle.isPresent()) {
      String line =
          to.target()
              + " cannot be reloaded from "
              + table.name()
              + ", because "
              + obstacle.get()
              + ".";
      if (to.exists() && to.rule().keepsHistory()) {
        results.say(line);
      } else {
        results.fail(line);
      }
      return false;
    }
    ownership
        .otherSiteAt(to.target())
        .filter(any -> !reload.force() && !database.isEmpty(to.target()))
        .ifPresent(
            why ->
                results.fail(
                    "A reload of "
                        + to.target()
                        + " would undo changes that have not reached the source, because "
                        + why
                        + ". Stop the application's writes to it on the target, WAIT until they have reached the source, and add FORCE."));
    Ownership.Standing standing = ownership.of(table, to);
    if (standing instanceof Ownership.FilteredCopy && !database.isEmpty(to.target())) {
      results.say(
          "The reload will replace the rows of "
              + to.target()
              + " that pass its filter. Any others stay, also those that an earlier filter let in.");
    } else if (standing instanceof Ownership.Shared shared && !database.isEmpty(to.target())) {
      results.say(
          "The reload will overwrite and add rows of "
              + to.target()
              + ", but delete none, because "
              + shared.why()
              + ".");
    }
    return true;
  }
}
