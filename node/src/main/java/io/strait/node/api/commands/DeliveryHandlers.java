package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.DeliveryCommands;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.table.Selection;
import java.util.List;
import java.util.Optional;

/** Carries out the {@link DeliveryCommands}. */
final class DeliveryHandlers {
  private DeliveryHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {
    handlers.on(DeliveryCommands.ViewHive.class, (view, context) -> hive(node.services(), view));
  }

  private static Reply hive(Services services, DeliveryCommands.ViewHive view) {
    Group replicat = services.catalog().read().group(view.replicat());
    String file =
        replicat.kind() == Group.Kind.REPLICAT && replicat.order().paramsVersion() > 0
            ? services.paramsInForce(replicat, ReplicatParams.class).handler()
            : null;
    List<TablePattern> wanted = TablePatterns.parseList(view.pattern());
    List<String> statements =
        Optional.ofNullable(file)
            .map(
                path ->
                    Connectors.of(HandlerSetup.readProps(path, services.libraryInForce(replicat))))
            .flatMap(
                handler ->
                    handler.hiveStatements(
                        replicat.name(), table -> Selection.matchesAny(wanted, List.of(table))))
            .orElseThrow(
                () ->
                    new InputException(
                        replicat
                            + " has written no files; name a replicat that has been started with the hdfs or filewriter handler"));
    if (statements.isEmpty()) {
      throw new InputException(
          replicat
              + " has published no table that matches "
              + view.pattern()
              + "; give the target's name, after WAIT "
              + replicat.name());
    }
    return new Reply.Text(String.join("\n", statements));
  }
}
