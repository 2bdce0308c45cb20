package io.strait.cli.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.files.ParamTransfer;
import io.strait.cli.http.Answer;
import io.strait.cli.http.Retry;
import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.config.command.CommandParser;
import io.strait.config.names.Names;
import io.strait.config.params.DefgenParams;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.Params;
import io.strait.config.params.ReplicatParams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Runs a local parameter file to its end, by the commands that an operator would give. */
record Program(Tasks tasks, Path paramFile, @Nullable Path reportFile) {
  void run(String program) {
    Params params = ParamTransfer.read(paramFile);
    report(""); // a file that cannot be written should not show only after the load
    if (program.equals("defgen") && params instanceof DefgenParams defgen) {
      define(defgen);
    } else if (program.equals("replicat") && params instanceof ReplicatParams) {
      runTask(nameFor(params.name()), "ADD REPLICAT %s, SPECIALRUN");
    } else if (program.equals("extract") && params instanceof ExtractParams extract) {
      if (!extract.readsTables()
          && extract.outputs().get(0).kind() == ExtractParams.OutputKind.TRAIL) {
        throw CliException.failed(
            paramFile
                + ": it is no one-off task; add SOURCEISTABLE, or run it with IMPORT PARAMS, ADD and START");
      }
      runTask(nameFor(params.name()), "ADD EXTRACT %s, SOURCEISTABLE");
    } else {
      throw CliException.failed(paramFile + ": it is not a file for " + program + "; name another");
    }
  }

  /** A file that names no process lends it its own name, which can be anything. */
  private static String nameFor(String given) {
    try {
      return Names.process(given);
    } catch (InputException unfit) {
      return "task-" + HexFormat.of().toHexDigits(given.hashCode());
    }
  }

  private void define(DefgenParams params) {
    String name = nameFor("defgen-" + params.name());
    ParamTransfer.storeAs(paramFile, name, tasks.console(), tasks.client());
    String definitions = send("DEFGEN " + name).as(Reply.Text.class).text();
    Path file =
        tasks.path(params.file().replace('\\', '/').replaceFirst("^[A-Za-z]:(.*/)?", "dirdef/"));
    write(
        file,
        definitions,
        params.appends() ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
    String done = "Wrote the definitions to " + file + ".";
    report(done + "\n");
    tasks.printer().messages(List.of(done));
  }

  /** A task that had not been added is deleted again. Its report and its parameters stay. */
  private void runTask(String name, String add) {
    List<ProcessInfo> same =
        send("INFO ER " + name + "*").as(Reply.Processes.class).processes().stream()
            .filter(process -> process.name().equals(name))
            .toList();
    if (same.stream()
        .anyMatch(
            process ->
                !Set.of(ProcessInfo.Status.STOPPED, ProcessInfo.Status.ABENDED)
                    .contains(process.status()))) {
      throw CliException.failed("a process named " + name + " is running; WAIT for it, or STOP it");
    }
    // It fails for a process of that name that is no such task, whose parameters so stay as they
    // are.
    send(add.replace("%s", name));
    try {
      ParamTransfer.storeAs(paramFile, name, tasks.console(), tasks.client());
      send("START ER " + name);
      send("WAIT ER " + name);
    } catch (CliException failure) {
      if (!failure.endsScript()) {
        send("KILL ER " + name);
        // Each run stores the file anew, so an edit in the cluster would not last.
        String message =
            failure.getMessage().replace("with EDIT PARAMS " + name, "in " + paramFile);
        finish(name, same.isEmpty(), message + "\n");
        throw CliException.failed(message);
      }
      throw failure;
    }
    send("SEND ER " + name + ", REPORT");
    String stats = "STATS ER " + name;
    Answer counts = send(stats);
    finish(name, same.isEmpty(), "");
    tasks.printer().answer(counts, CommandParser.parse(stats));
  }

  private void finish(String name, boolean deletes, String failure) {
    report(send("VIEW REPORT ER " + name).as(Reply.Text.class).text() + failure);
    if (deletes) {
      send("DELETE ER " + name);
    }
  }

  private Answer send(String line) {
    return tasks
        .client()
        .post(
            Api.COMMANDS,
            new CommandRequest(line, null, null, UUID.randomUUID().toString()),
            Retry.of(CommandParser.parse(line)));
  }

  private void report(String text) {
    if (reportFile != null) {
      write(reportFile, text, StandardOpenOption.TRUNCATE_EXISTING);
    }
  }

  private static void write(Path file, String text, StandardOpenOption mode) {
    try {
      Path folder = file.toAbsolutePath().getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.writeString(file, text, UTF_8, StandardOpenOption.CREATE, mode);
    } catch (IOException failure) {
      throw TextFiles.failed(file.toString(), failure);
    }
  }
}
