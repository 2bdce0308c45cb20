package io.strait.node.cluster.process;

import io.strait.config.InputException;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.trail.Placement;
import io.strait.persistence.journal.JournalException;
import java.util.stream.Stream;

/** Tells whether a process handles rows of an encrypted trail, which the log must not show. */
final class TrailEncryption {
  /** Also true if it cannot be found out. */
  static boolean covers(Services services, Catalog catalog, Group group) {
    // A plan's step can fail with the error of any process that it waits for.
    Stream<Group> processes =
        group.kind() == Group.Kind.PLAN
            ? catalog.groups().values().stream()
            : catalog.chainOf(group).stream();
    try {
      return processes.anyMatch(each -> writes(services, each) || reads(services, each));
    } catch (JournalException | InputException unknown) {
      return true;
    }
  }

  private static boolean writes(Services services, Group group) {
    return (group.kind() == Group.Kind.EXTRACT || group.kind() == Group.Kind.PUMP)
        && group.order().paramsVersion() > 0
        && services.paramsInForce(group, ExtractParams.class).outputs().stream()
            .anyMatch(ExtractParams.TrailOutput::encrypted);
  }

  /** The writer may be in another cluster, or the trail imported. */
  private static boolean reads(Services services, Group group) {
    Placement placement = group.placement();
    return placement != null && services.trails().isEncrypted(placement.trail());
  }

  private TrailEncryption() {}
}
