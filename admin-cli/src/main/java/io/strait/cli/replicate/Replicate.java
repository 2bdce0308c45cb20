package io.strait.cli.replicate;

import static java.util.Objects.requireNonNullElse;

import io.strait.cli.http.Answer;
import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.CliException;
import io.strait.cli.view.Printer;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.ProcessInfo.Status;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code strait replicate}. The cluster does the work; this asks for it, and then only watches. */
public final class Replicate {
  private final Client client;
  private final Printer printer;
  private final Progress progress;
  private final Set<String> reasonsShown = new HashSet<>();

  public Replicate(Client client, Printer printer, boolean onTerminal) {
    this.client = client;
    this.printer = printer;
    this.progress = new Progress(printer, onTerminal, System::nanoTime);
  }

  public void run(List<String> args, Map<String, String> env) {
    if (args.contains("--help") || args.contains("-h")) {
      printer.text(ReplicateArguments.usage());
      return;
    }
    ReplicateRequest request = ReplicateArguments.parse(args, env);
    if (request.isDryRun()
        || request.masks() != null
        || request.where() != null
        || request.excludeColumns() != null) {
      refuseFirstRelease();
    }
    // Asking again resumes, so the request is safe to repeat.
    Answer started = client.post(Api.PIPELINES, request, Retry.REPEATABLE);
    if (request.isDryRun()) {
      printer.answer(started, null);
      return;
    }
    started.as(Reply.Messages.class).messages().forEach(printer::progress);
    Answer running;
    try {
      running = follow(request.name());
    } finally {
      progress.end();
    }
    printer.conclusion(running, "Changes are flowing. Watch them with: strait info all");
  }

  /** Its nodes pass over options that they do not know, and would copy what is to be kept back. */
  private void refuseFirstRelease() {
    Answer cluster =
        client.post(Api.COMMANDS, new CommandRequest("INFO CLUSTER", null), Retry.REPEATABLE);
    if (cluster.as(Reply.Nodes.class).nodes().stream()
        .anyMatch(node -> node.version().startsWith("0.1."))) {
      throw CliException.failed(
          "a node runs release 0.1, which lacks some of these options; finish the upgrade first");
    }
  }

  private Answer follow(String name) {
    while (true) {
      Answer answer = client.get(Api.PIPELINES + "/" + name, Retry.THROUGH_OUTAGE);
      List<ProcessInfo> processes = answer.as(Reply.Processes.class).processes();
      rejectEnded(name, processes);
      if (processes.stream().allMatch(process -> process.status() == Status.RUNNING)) {
        processes.forEach(process -> progress.finish(process.load()));
        return answer;
      }
      processes.forEach(this::show);
      Client.pause();
    }
  }

  private static void rejectEnded(String name, List<ProcessInfo> processes) {
    // An abend explains more than the stop of the other process does.
    for (Status ended : List.of(Status.ABENDED, Status.STOPPED)) {
      for (ProcessInfo process : processes) {
        if (process.status() == ended) {
          String error =
              requireNonNullElse(process.error(), "run strait replicate again to resume");
          throw CliException.failed(process.name() + " is " + ended + ": " + error);
        }
      }
    }
    if (processes.size() < 2) {
      throw CliException.failed(
          "a process of " + name + " was deleted; run strait replicate again");
    }
  }

  private void show(ProcessInfo process) {
    String reason = process.name() + " is RETRYING: " + process.error();
    if (process.status() == Status.RETRYING
        && process.error() != null
        && reasonsShown.add(reason)) {
      progress.end();
      printer.progress(reason);
    }
    if (process.load() != null) {
      progress.update(process.load());
    }
  }
}
