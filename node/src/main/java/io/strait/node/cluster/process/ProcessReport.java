package io.strait.node.cluster.process;

import io.strait.node.cluster.catalog.Group;
import io.strait.node.support.run.LoadProgress;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.persistence.format.Wire;
import org.jspecify.annotations.Nullable;

/**
 * A process at one moment.
 *
 * @param order the number of the last order that it has carried out
 * @param reloadTaken the last RELOAD request that it has acted on
 */
public record ProcessReport(
    String entityId,
    long order,
    Phase phase,
    @Nullable String node,
    @Nullable String error,
    Progress progress,
    @Nullable LoadProgress load,
    long changes,
    long reloadTaken,
    Totals totals)
    implements Wire {
  public boolean isIdle() {
    return phase == Phase.STOPPED || phase == Phase.ABENDED;
  }

  /** Whether it has come to its end by itself, as a task does. */
  public boolean hasFinished(Group group) {
    return phase == Phase.STOPPED && group.order().run() && order == group.order().number();
  }
}
