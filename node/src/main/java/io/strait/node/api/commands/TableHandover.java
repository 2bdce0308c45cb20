package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.TargetWriters;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.stream.Stream;

/**
 * Ends a replicat's say over its target's tables: when it is deleted, or when they are overwritten.
 */
record TableHandover(Services services, Results results) {
  /** Other clusters learn from the target that the replicat has gone. This one needs no record. */
  void release(Catalog catalog, Group replicat) {
    if (replicat.kind() != Group.Kind.REPLICAT || replicat.order().connection() == null) {
      return;
    }
    Owner owner = new Owner(services.clusterId(), replicat.name(), 0);
    try {
      Access access = services.access(catalog, replicat, owner, new Scope());
      try (TargetDatabase target = Connectors.of(access.endpoint()).openTargetDatabase(access)) {
        TargetWriters peers =
            new TargetWriters(
                services,
                services.paramsInForce(replicat, ReplicatParams.class),
                access.endpoint(),
                target::otherWritersOf);
        List<TableName> left =
            target.claimants().size() < 2
                ? List.of()
                : target.tableStates().stream()
                    .map(TableState::target)
                    .distinct()
                    .filter(table -> peers.of(table).size() == 1)
                    .toList();
        target.release(owner);
        if (!left.isEmpty()) {
          results.say(
              "One writer is left of "
                  + Words.some(left, "table")
                  + ". Its RELOAD, REPAIR or truncate will delete the rows that "
                  + replicat
                  + " brought.");
        }
      }
    } catch (Fault | InputException unreachable) {
      results.say(
          "The target was not told, so other clusters still count "
              + replicat
              + " as a writer of its tables: "
              + unreachable.getMessage());
    }
  }

  /** Refuses to have tables emptied that hold the rows of a process which is known to be there. */
  void refuseIfWritten(TargetWriters peers, List<TableName> tables) {
    for (TableName table : tables) {
      Stream.concat(peers.inThisCluster(table).stream(), peers.siteOf(table).stream())
          .findFirst()
          .ifPresent(
              other ->
                  results.fail(
                      "On the target: "
                          + table
                          + " holds rows that belong to "
                          + other
                          + ", so it is not emptied.\n    Leave it out with --exclude or, if those rows can go, DELETE that process first."));
    }
  }

  /** A writer in another cluster may be lost for good. One that still runs stops, as fenced. */
  void takeOver(TargetWriters peers, TargetDatabase target, List<TableName> tables) {
    for (Owner other :
        tables.stream()
            .flatMap(table -> peers.inOtherClusters(table).stream())
            .distinct()
            .toList()) {
      target.release(other);
      results.say("Took the tables over from " + TargetWriters.describe(other) + ".");
    }
  }
}
