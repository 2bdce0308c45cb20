package io.strait.config.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole cluster at one moment, for the console and for monitors. What needs the journal
 * database is null, or empty, while that is away.
 *
 * @param at in milliseconds since 1970
 * @param node the cluster address of the node that answers
 * @param journalError why that node cannot reach the journal database, while it cannot
 * @param failovers how many nodes have ever gone without handing their work over
 */
public record ClusterStatus(
    long at,
    String node,
    @Nullable String journalError,
    @Nullable Long failovers,
    List<NodeInfo> nodes,
    List<ConnectionInfo> connections,
    List<TrailInfo> trails,
    List<Watched> processes)
    implements Reply {
  /**
   * A process, with more than INFO shows.
   *
   * @param task whether it runs once for each START
   * @param follows the process that a mapping's stored file names in FOLLOW
   * @param endToEndLagMillis its own lag, or that of a process which feeds it if that is greater
   * @param retainedLogBytes what an extract's source keeps for it
   * @param totals null while the process moves between nodes
   */
  public record Watched(
      ProcessInfo info,
      boolean task,
      @Nullable String follows,
      @Nullable Long endToEndLagMillis,
      @Nullable Long retainedLogBytes,
      @Nullable Counts totals) {}

  /** Since the process was added. They are up to two seconds old, and never fall. */
  public record Counts(long transactions, long changes, long discards, long abends) {}
}
