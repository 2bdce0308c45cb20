package io.strait.cli.task;

import io.strait.cli.http.Client;
import io.strait.cli.io.Actions;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.view.Printer;
import java.util.List;
import java.util.Set;

/** The client's part in one-off tasks and the trail tools. */
public record Tasks(Console console, Client client, Printer printer) {
  /** GoldenGate's programs, which follow {@code strait} on a command line. */
  public static final Set<String> PROGRAMS = Set.of("extract", "replicat", "defgen");

  public void register(Actions actions) {}

  @SuppressWarnings("DoNotCallSuggester")
  public void runProgram(String program, List<String> arguments) {
    throw CliException.usage("strait " + program + " is not supported; use ADD and START");
  }
}
