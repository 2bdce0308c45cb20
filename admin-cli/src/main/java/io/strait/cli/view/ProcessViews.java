package io.strait.cli.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.api.ProcessInfo;
import io.strait.config.command.Command;
import io.strait.config.command.WatchCommands;
import io.strait.config.names.Groups;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** INFO and LAG, laid out after GoldenGate's. */
final class ProcessViews {
  static final String NONE = "No processes.";

  private ProcessViews() {}

  static String of(List<ProcessInfo> processes, @Nullable Command command) {
    boolean all =
        command instanceof WatchCommands.Info info
            && info.equals(new WatchCommands.Info(Groups.ALL, false));
    if (processes.isEmpty() && !all) {
      return NONE;
    }
    if (command instanceof WatchCommands.Lag) {
      return processes.stream().map(ProcessViews::lag).collect(joining("\n"));
    }
    if (command instanceof WatchCommands.Info info
        && (info.detail() || !info.processes().name().isWildcard())) {
      return processes.stream()
          .map(process -> block(process, info.detail()))
          .collect(joining("\n"));
    }
    return summary(processes, all);
  }

  private static String summary(List<ProcessInfo> processes, boolean withManager) {
    var table =
        new Table(
            "Program", "Status", "Group", "Lag at Chkpt", "Time Since Chkpt", "Node", "Trail");
    if (withManager) {
      table.row("MANAGER", "RUNNING", "", "", "", "", "");
    }

    var remarks = new StringBuilder();
    for (ProcessInfo process : processes) {
      table.row(
          program(process),
          process.status().name(),
          process.name(),
          Amounts.lag(process.lagMillis()),
          Amounts.age(process.sinceCheckpointMillis()),
          process.node(),
          trails(process));
      remarks.append(remarks(process));
    }
    return table + (remarks.isEmpty() ? "" : "\n" + remarks);
  }

  private static String lag(ProcessInfo process) {
    Long millis = process.lagMillis();
    return "%s %s is %s%s.\n%s\n"
        .formatted(
            program(process),
            process.name(),
            process.status(),
            process.position() == null ? "" : ", at source position " + process.position(),
            millis == null
                ? "No records yet processed."
                : String.format(
                    Locale.ROOT, "Last record lag: %.3f seconds.", Math.max(0, millis) / 1000.0));
  }

  private static String block(ProcessInfo process, boolean detail) {
    var table = new Table("", "");
    table.row(program(process), process.name() + "  Status " + process.status());
    table.row("Checkpoint Lag", Amounts.lag(process.lagMillis()));
    table.row("Time Since Chkpt", Amounts.age(process.sinceCheckpointMillis()));
    table.row("Log Read Checkpoint", process.position());
    if (process.readsTrail() != null) {
      table.row(
          "Reads Trail",
          process.readsTrail()
              + ", event "
              + requireNonNullElse(diagnosis(process).failedEvent(), process.event()));
    }
    process.writesTrails().forEach(trail -> table.row("Writes Trail", trail));
    diagnosis(process)
        .remoteTrails()
        .forEach(trail -> table.row("Writes Remote Trail", trail.name() + " at " + trail.host()));
    table.row("Node", process.node());
    if (process.detail() != null) {
      table.row("Method", process.detail());
    }
    if (detail) {
      table.row("Connection", process.connection());
      table.row("Parameters", "version " + process.paramsVersion());
      table.row("Changes", Amounts.count(process.changes()));
    }
    return table + remarks(process);
  }

  /** GoldenGate's word, in which a pump is an extract. */
  private static String program(ProcessInfo process) {
    return (process.type() == ProcessInfo.Type.PUMP ? ProcessInfo.Type.EXTRACT : process.type())
        .name();
  }

  private static @Nullable String trails(ProcessInfo process) {
    String written =
        Stream.concat(
                process.writesTrails().stream(),
                diagnosis(process).remoteTrails().stream()
                    .map(trail -> trail.name() + "@" + trail.host()))
            .collect(joining(", "));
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
    if (process.oldestLog() != null) {
      remarks.add("oldest log needed: " + process.oldestLog());
    }
    if (process.error() != null) {
      remarks.add(process.error());
    }
    ProcessInfo.Diagnosis diagnosis = diagnosis(process);
    if (diagnosis.finished()) {
      remarks.add("has run to its end");
    }
    if (diagnosis.failedEvent() != null) {
      remarks.add(
          "VIEW TRAIL %s, EXTSEQNO %s shows the event that it stopped at"
              .formatted(process.readsTrail(), diagnosis.failedEvent()));
    }
    remarks.addAll(diagnosis.lockWaits());
    process.alarms().forEach(alarm -> remarks.add("WARNING " + alarm));
    return remarks.stream()
        .map(remark -> process.name() + ": " + remark.replace("\n", "\n  ") + "\n")
        .collect(joining());
  }

  private static ProcessInfo.Diagnosis diagnosis(ProcessInfo process) {
    return requireNonNullElse(
        process.diagnosis(), new ProcessInfo.Diagnosis(false, null, List.of(), List.of()));
  }
}
