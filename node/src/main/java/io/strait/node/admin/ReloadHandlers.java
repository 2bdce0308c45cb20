package io.strait.node.admin;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.ReloadCommands;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.ReplicatParams;
import io.strait.node.capture.Selection;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.catalog.Catalog;
import io.strait.node.catalog.CatalogEvent;
import io.strait.node.catalog.Group;
import io.strait.node.cluster.Incarnation;
import io.strait.node.problem.Words;
import io.strait.node.process.Services;
import io.strait.node.run.Steering;
import io.strait.node.transform.TableMap;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;

/** Carries out RELOAD, which only leaves a request for the replicat. */
final class ReloadHandlers {
  private ReloadHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {
    handlers.on(ReloadCommands.Reload.class, (reload, context) -> ask(node, reload));
  }

  private static Reply ask(Incarnation.Joined node, ReloadCommands.Reload reload) {
    Services services = node.services();
    Catalog catalog = services.catalog().read();
    Group replicat = catalog.onlineReplicat(reload.replicat());
    Group extract =
        catalog
            .extractBehind(replicat)
            .orElseThrow(
                () ->
                    new InputException(
                        "no extract of this cluster feeds "
                            + replicat
                            + "; load its tables with a SOURCEISTABLE task"));
    String capture = requireNonNull(extract.capture());
    try (SourceDatabase source = services.openSource(catalog, extract)) {
      List<TableName> tables =
          matching(services, replicat, source.captured(capture), reload.pattern());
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
              + Words.some(tables, "table")
              + (idle ? " at its next START." : ".");
      services.report(replicat.name(), line);
      return Results.of(line);
    }
  }

  private static List<TableName> matching(
      Services services, Group replicat, List<TableDefinition> captured, String pattern) {
    TableMap map =
        new TableMap(
            services.files().parse(services.files().latest(replicat.name()), ReplicatParams.class),
            false);
    List<TablePattern> wanted = TablePatterns.parseList(pattern);
    List<TableName> tables =
        captured.stream()
            .filter(
                table -> Selection.matchesAny(wanted, table.lineage()) && map.maps(table.lineage()))
            .map(TableDefinition::name)
            .toList();
    if (tables.isEmpty()) {
      throw new InputException(
          "no captured table that "
              + replicat
              + " maps matches "
              + pattern
              + "; give the name that it has on the source");
    }
    return tables;
  }
}
