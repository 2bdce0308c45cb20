package io.strait.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the checkout's scripts, and runs programs to their end. */
public final class Programs {
  private Programs() {}

  /** A file of the checkout, such as {@code scripts/postgres}. */
  public static Path inCheckout(String file) {
    return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
        .map(folder -> folder.resolve(file))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("run the tests from inside the checkout"));
  }

  /** What {@code scripts/newest-servers} prints for {@code mysql} or {@code postgres}. */
  public static String newestServer(String engine) {
    return run(inCheckout("scripts/newest-servers").toString(), engine)
        .lines()
        .reduce((progress, last) -> last)
        .orElseThrow();
  }

  /** Returns the output, and throws unless the exit status is 0. */
  public static String run(String... command) {
    return run(new ProcessBuilder(command));
  }

  static String run(ProcessBuilder program) {
    try {
      Process process = program.redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", program.command()) + " failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
