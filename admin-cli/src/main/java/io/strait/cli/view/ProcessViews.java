package io.strait.cli.view;

import static java.util.stream.Collectors.joining;

import io.strait.config.api.ProcessInfo;
import io.strait.config.command.Command;
import io.strait.config.command.WatchCommands;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** INFO and LAG, laid out after GoldenGate's. */
final class ProcessViews {
  static final String NONE = "No processes.";

  private ProcessViews() {}

  static String of(List<ProcessInfo> processes, @Nullable Command command) {
    if (processes.isEmpty()) {
      return NONE;
    }
    if (command instanceof WatchCommands.Lag) {
      return lag(processes);
    }
    if (command instanceof WatchCommands.Info info && info.detail()) {
      return processes.stream().map(ProcessViews::detail).collect(joining("\n"));
    }
    return summary(processes);
  }

  private static String summary(List<ProcessInfo> processes) {
    var table = new Table("Program", "Status", "Group", "Lag at Chkpt", "Node", "Trail");
    var remarks = new StringBuilder();
    for (ProcessInfo process : processes) {
      table.row(
          process.type().name(),
          process.status().name(),
          process.name(),
          Amounts.lag(process.lagMillis()),
          process.node(),
          trails(process));
      remarks.append(remarks(process));
    }
    return table + (remarks.isEmpty() ? "" : "\n" + remarks);
  }

  private static String lag(List<ProcessInfo> processes) {
    var table = new Table("Program", "Status", "Group", "Lag", "Position");
    for (ProcessInfo process : processes) {
      table.row(
          process.type().name(),
          process.status().name(),
          process.name(),
          Amounts.lag(process.lagMillis()),
          process.position());
    }
    return table.toString();
  }

  private static String detail(ProcessInfo process) {
    var table = new Table("", "");
    table.row(process.type().name(), process.name() + "  Status " + process.status());
    table.row("Node", process.node());
    table.row("Checkpoint Lag", Amounts.lag(process.lagMillis()));
    table.row("Log Read Checkpoint", process.position());
    if (process.readsTrail() != null) {
      table.row("Reads Trail", process.readsTrail() + ", event " + process.event());
    }
    process.writesTrails().forEach(trail -> table.row("Writes Trail", trail));
    table.row("Connection", process.connection());
    table.row("Parameters", "version " + process.paramsVersion());
    table.row("Changes", Amounts.count(process.changes()));
    return table + remarks(process);
  }

  private static @Nullable String trails(ProcessInfo process) {
    String written = String.join(", ", process.writesTrails());
    String read = process.readsTrail();
    if (read == null) {
      return written.isEmpty() ? null : written;
    }
    return written.isEmpty() ? read : read + " -> " + written;
  }

  private static String remarks(ProcessInfo process) {
    var remarks = new ArrayList<String>();
    ProcessInfo.Load load = process.load();
    if (load != null && process.status() == ProcessInfo.Status.LOADING) {
      remarks.add(
          "loaded %s rows, %s of %s tables"
              .formatted(Amounts.count(load.rows()), load.tablesDone(), load.tables()));
    }
    if (process.error() != null) {
      remarks.add(process.error());
    }
    process.alarms().forEach(alarm -> remarks.add("WARNING " + alarm));
    return remarks.stream()
        .map(remark -> process.name() + ": " + remark.replace("\n", "\n  ") + "\n")
        .collect(joining());
  }
}
