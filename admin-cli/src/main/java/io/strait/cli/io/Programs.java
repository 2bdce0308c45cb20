package io.strait.cli.io;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the user's programs on the client's machine, with none of the cluster's credentials. */
public final class Programs {
  private Programs() {}

  /**
   * Returns the exit status. Without a terminal it gets no input, since the rest of a script is not
   * for it.
   *
   * @param line for the system's shell, in which the arguments are {@code $1} and so on
   */
  public static int run(Console console, String line, String... arguments) {
    var program =
        new ProcessBuilder(
            Stream.concat(Stream.of("/bin/sh", "-c", line, "sh"), Stream.of(arguments)).toList());
    program
        .inheritIO()
        .environment()
        .keySet()
        .removeAll(Set.of("STRAIT_SECRET", "STRAIT_OLD_SECRET", "STRAIT_TOKEN"));
    if (!console.interactive()) {
      program.redirectInput(Redirect.PIPE);
    }
    try {
      Process process = program.start();
      process.getOutputStream().close();

      int status = process.onExit().join().exitValue();
      Thread.interrupted(); // a Ctrl-C was meant for the program
      return status;
    } catch (IOException failure) {
      throw CliException.failed("the program cannot be started: " + failure.getMessage());
    }
  }
}
