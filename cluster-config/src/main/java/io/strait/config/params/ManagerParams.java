package io.strait.config.params;

import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's policy, from mgr.prm.
 *
 * @param lagInfo lag above this is noted in the coordinator's report
 * @param lagCritical lag above this raises an alarm
 * @param lagReportEvery how often lag is looked at
 */
public record ManagerParams(
    List<Groups> autoStart,
    List<AutoRestart> autoRestart,
    List<PurgeRule> purge,
    @Nullable Duration lagInfo,
    @Nullable Duration lagCritical,
    @Nullable Duration lagReportEvery)
    implements Params {

  public static final String FILE_NAME = "mgr";
  public static final ManagerParams NONE =
      new ManagerParams(List.of(), List.of(), List.of(), null, null, null);

  @Override
  public String name() {
    return FILE_NAME;
  }

  /** Restarts an abended process up to {@code retries + 1} times within {@code reset}. */
  public record AutoRestart(Groups groups, int retries, Duration delay, Duration reset) {}

  /** Keeps applied events of the matching trails for at least this long, and this many bytes. */
  public record PurgeRule(NamePattern trails, Duration minKeep, long minKeepBytes) {}
}
