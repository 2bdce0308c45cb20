package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.Params;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.extract.WholeRows;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a source log the earlier values that the filters of a pump or a replicat test. */
record FilterColumns(Services services) {
  /**
   * For the filters of a process and of those that read its trails, as they would be started now.
   */
  void haveLogged(Group process) {
    Catalog catalog = services.catalog().read();
    Group extract = catalog.extractBehind(process).orElse(null);
    for (Group reader : catalog.groups().values()) {
      boolean concerned =
          reader.name().equals(process.name())
              || catalog.upstreamOf(reader).stream()
                  .anyMatch(each -> each.name().equals(process.name()));
      if (extract != null && concerned && reader.placement() != null && !reader.task()) {
        try {
          ask(catalog, extract, reader);
        } catch (InputException unusableFile) {
          // Its own START says what is wrong.
        }
      }
    }
  }

  private void ask(Catalog catalog, Group extract, Group reader) {
    Params params = services.files().newest(reader.name(), Params.class).orElse(null);
    List<Upstream.Stage> before = services.upstreamOf(catalog, reader).stages();
    if (params instanceof ReplicatParams replicat) {
      ask(catalog, extract, new Upstream(before), new TableMap(replicat));
    } else if (params instanceof ExtractParams pump && !before.isEmpty()) {
      for (ExtractParams.TrailOutput output : pump.outputs()) {
        ask(
            catalog,
            extract,
            new Upstream(
                Stream.concat(before.stream(), Stream.of(new Upstream.Stage(pump, output)))
                    .toList()),
            null);
      }
    }
  }

  private void ask(Catalog catalog, Group extract, Upstream upstream, @Nullable TableMap map) {
    if (!WholeRows.hasFilters(upstream, map)) {
      return;
    }
    try (SourceDatabase source = services.openSource(catalog, extract)) {
      new WholeRows(source).askForFilters(upstream, map);
    } catch (Fault fault) {
      // A backlog can be applied with the source away. A change that lacks a column stops it.
      if (fault.code() != Code.DATABASE_UNAVAILABLE) {
        throw fault;
      }
    }
  }
}
