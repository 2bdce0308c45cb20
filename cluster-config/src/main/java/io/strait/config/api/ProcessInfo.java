package io.strait.config.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One process as INFO shows it.
 *
 * @param node the cluster address of the node that runs it; null while it runs nowhere
 * @param error why it is RETRYING or ABENDED
 * @param position the source position that it has durably passed
 * @param event the trail event of its checkpoint; 0 for an extract or before the first
 * @param changes row changes since it was added
 * @param alarms what needs an operator soon
 * @param oldestLog the oldest log that an extract needs, where the source could purge it
 * @param detail for a mapping that follows, what it follows and how
 * @param sinceCheckpointMillis for how long it has had something to do and stored no progress
 * @param diagnosis only in the answer to INFO
 */
public record ProcessInfo(
    String name,
    Type type,
    Status status,
    @Nullable String node,
    @Nullable Long lagMillis,
    @Nullable String error,
    @Nullable String position,
    long event,
    @Nullable String connection,
    @Nullable String readsTrail,
    List<String> writesTrails,
    int paramsVersion,
    long changes,
    @Nullable Load load,
    List<String> alarms,
    @Nullable String oldestLog,
    @Nullable String detail,
    @Nullable Long sinceCheckpointMillis,
    @Nullable Diagnosis diagnosis) {
  /**
   * What takes more work to find out.
   *
   * @param finished whether it has come to its end by itself, as a task does
   * @param failedEvent the event of its trail in which a pump or a replicat abended
   * @param lockWaits a sentence for each of its sessions that waits on the target
   */
  public record Diagnosis(
      boolean finished,
      @Nullable Long failedEvent,
      List<RemoteTrail> remoteTrails,
      List<String> lockWaits) {}

  /** The host is a {@code host:port}. */
  public record RemoteTrail(String name, String host) {}

  public enum Type {
    EXTRACT,
    PUMP,
    REPLICAT,
    MAPPING,
    PLAN
  }

  public enum Status {
    STARTING,
    LOADING,
    RUNNING,
    RETRYING,
    STOPPED,
    ABENDED
  }

  /** How far a load has come. The total of rows is the source's estimate, and can be too low. */
  public record Load(int tablesDone, int tables, long rows, long estimatedRows) {}
}
