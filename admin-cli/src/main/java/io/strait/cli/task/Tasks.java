package io.strait.cli.task;

import io.strait.cli.http.Answer;
import io.strait.cli.http.Client;
import io.strait.cli.io.Actions;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.io.TextFiles;
import io.strait.cli.view.Printer;
import io.strait.config.api.Json;
import io.strait.config.api.TrailImported;
import io.strait.config.command.TrailCommands;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The client's part in one-off tasks and the trail tools. */
public record Tasks(Console console, Client client, Printer printer) {
  /** GoldenGate's programs, which follow {@code strait} on a command line. */
  private static final Set<String> PROGRAMS = Set.of("extract", "replicat", "defgen");

  /** GoldenGate's, which change nothing here. */
  private static final Set<String> IDLE_FLAGS =
      Set.of("usesubdirs", "nousesubdirs", "pauseatend", "nopauseatend", "noextattr");

  /** DEFGEN with just a name is the command. */
  public static boolean isProgram(String first, List<String> rest) {
    return PROGRAMS.contains(first)
        && !(first.equals("defgen")
            && rest.size() == 1
            && !rest.get(0).equalsIgnoreCase("paramfile"));
  }

  public void register(Actions actions) {
    var files = new TrailFiles(client);
    actions.on(
        TrailCommands.ExportTrail.class,
        (export, line) -> printer.messages(List.of(files.export(export, path(export.file())))));
    actions.on(
        TrailCommands.ImportTrail.class,
        (given, line) -> {
          TrailImported done = files.store(given, path(given.file()));
          printer.answer(new Answer(done, Json.write(done)), given);
        });
  }

  public void runProgram(String program, List<String> arguments) {
    var files = new HashMap<String, Path>();
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next().toLowerCase(Locale.ROOT);
      if ((word.equals("paramfile") || word.equals("reportfile")) && words.hasNext()) {
        files.put(word, path(words.next()));
      } else if (!IDLE_FLAGS.contains(word)) {
        throw usage(program);
      }
    }
    Path paramFile = files.get("paramfile");
    if (paramFile == null) {
      throw usage(program);
    }
    new Program(this, paramFile, files.get("reportfile")).run(program);
  }

  Path path(String typed) {
    return TextFiles.path(typed, console.env());
  }

  private static CliException usage(String program) {
    return CliException.usage(
        "write it as: strait " + program + " paramfile FILE [reportfile FILE]");
  }
}
