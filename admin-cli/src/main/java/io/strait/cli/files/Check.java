package io.strait.cli.files;

import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.cli.view.Printer;
import io.strait.config.InputException;
import io.strait.config.command.CommandParser;
import io.strait.config.command.ScriptReader;
import io.strait.config.params.ParamsParser;
import io.strait.config.syntax.Source;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code strait check}: reads parameter files and scripts as a node would, and runs nothing. */
public final class Check {
  private static final int MAX_ERRORS_PER_SCRIPT = 100;

  private final List<String> findings = new ArrayList<>();
  private final List<String> errors = new ArrayList<>();

  private Check() {}

  public static void run(List<String> paths, Printer printer) {
    if (paths.isEmpty()) {
      throw CliException.usage("name the files to check, as in strait check dirprm/*.prm");
    }
    var check = new Check();
    for (String path : paths) {
      check.attempt(
          () -> {
            for (Path file : TextFiles.expand(TextFiles.path(path, Map.of()), ".prm", ".oby")) {
              check.attempt(() -> check.file(file));
            }
          });
    }
    if (!check.errors.isEmpty()) {
      check.findings.forEach(printer::progress);
      throw CliException.failed("the check failed\n" + String.join("\n", check.errors));
    }
    printer.messages(check.findings);
  }

  private void file(Path file) {
    int errorsBefore = errors.size();
    if (TextFiles.hasEnding(file, ".prm")) {
      findings.addAll(ParamsParser.check(file.toString(), TextFiles.read(file)).notes());
    } else if (TextFiles.hasEnding(file, ".oby")) {
      script(file, errorsBefore + MAX_ERRORS_PER_SCRIPT);
    } else {
      errors.add(file + ": only .prm and .oby files can be checked; rename it if it is one");
    }
    if (errors.size() == errorsBefore) {
      findings.add(file + ": OK");
    }
  }

  private void script(Path file, int errorLimit) {
    String text = TextFiles.read(file);
    if (!CommandParser.holdsCommand(text)) {
      findings.add(file + ":1:1: the script has no effect: it holds no command");
    }
    var script = new ScriptReader(file.toString(), new StringReader(text));
    try {
      while (errors.size() < errorLimit) {
        Source command = script.next();
        if (command == null) {
          return;
        }
        attempt(() -> CommandParser.parse(command));
      }
    } catch (IOException failure) {
      throw TextFiles.failed(file.toString(), failure);
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (InputException | CliException error) {
      errors.add(String.valueOf(error.getMessage()));
    }
  }
}
