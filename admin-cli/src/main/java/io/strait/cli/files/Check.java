package io.strait.cli.files;

import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.cli.view.Printer;
import io.strait.config.InputException;
import io.strait.config.command.CommandParser;
import io.strait.config.command.Commands;
import io.strait.config.command.ScriptReader;
import io.strait.config.params.Explanation;
import io.strait.config.params.Parameters;
import io.strait.config.params.ParamsParser;
import io.strait.config.props.ProducerProps;
import io.strait.config.props.PropsParser;
import io.strait.config.syntax.Cursor;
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
  private static final List<String> PARAMETER_ENDINGS =
      List.of(".prm", ".oby", ".mac", ".inc", "globals");

  private final List<String> findings = new ArrayList<>();
  private final List<String> errors = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private final boolean explains;

  private Check(boolean explains) {
    this.explains = explains;
  }

  /** The words are paths, and perhaps {@code --explain}. */
  public static void run(List<String> words, Printer printer) {
    List<String> paths = words.stream().filter(word -> !word.equals("--explain")).toList();
    if (paths.isEmpty()) {
      throw CliException.usage("name the files to check, as in strait check dirprm/*.prm");
    }
    var check = new Check(paths.size() < words.size());
    for (String path : paths) {
      check.attempt(
          () ->
              check.files.addAll(
                  TextFiles.expand(TextFiles.path(path, Map.of()), ".prm", ".oby", ".props")));
    }
    check.files.forEach(file -> check.attempt(() -> check.file(file)));

    if (!check.errors.isEmpty()) {
      check.findings.forEach(printer::progress);
      throw CliException.failed("the check failed\n" + String.join("\n", check.errors));
    }
    printer.messages(check.findings);
  }

  private void file(Path file) {
    int errorsBefore = errors.size();
    String text = TextFiles.readLeniently(file);
    if (TextFiles.hasEnding(file, ".props") || TextFiles.hasEnding(file, ".properties")) {
      properties(file, text);
    } else if (TextFiles.hasEnding(file, ".oby") && !holdsParameters(file, text)) {
      script(file, text, errorsBefore + MAX_ERRORS_PER_SCRIPT);
    } else if (PARAMETER_ENDINGS.stream().anyMatch(ending -> TextFiles.hasEnding(file, ending))) {
      parameters(file, text);
    } else if (TextFiles.hasEnding(file, ".def") || TextFiles.hasEnding(file, ".defs")) {
      findings.add(file + ":1:1: definitions have no effect: trails describe their own tables");
    } else {
      errors.add(
          file + ": only .prm, .oby and .props files can be checked; rename it if it is one");
    }

    if (errors.size() == errorsBefore) {
      findings.add(file + ": OK");
    }
  }

  private void parameters(Path file, String text) {
    var checked = ParamsParser.check(file.toString(), text, new FolderLibrary(file, files));
    findings.addAll(checked.notes());
    if (explains) {
      findings.addAll(Explanation.of(checked.params()).lines().toList());
    }
  }

  /** A parameter file's OBEY names a file of parameters, which often ends in .oby too. */
  private static boolean holdsParameters(Path file, String text) {
    var in = new Cursor(new Source(file.toString(), 1, text));
    return in.nextStatement()
        && Parameters.find(in.peekKeyword()) != null
        && !Commands.verbs().contains(in.peekKeyword());
  }

  private void properties(Path file, String text) {
    String name = file.toString();
    if (TextFiles.hasEnding(file, ".props") || PropsParser.namesHandler(name, text)) {
      findings.addAll(PropsParser.check(name, text).notes());
    } else if (ProducerProps.namesBrokers(name, text)) {
      ProducerProps.parse(name, text);
    } else {
      PropsParser.plain(name, text);
    }
  }

  private void script(Path file, String text, int errorLimit) {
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
