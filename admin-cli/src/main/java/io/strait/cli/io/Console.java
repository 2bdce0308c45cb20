package io.strait.cli.io;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the CLI takes from its process.
 *
 * @param interactive whether standard input and output are both a terminal
 */
public record Console(
    Map<String, String> env,
    InputStream in,
    PrintStream out,
    PrintStream err,
    boolean interactive) {
  /** The database that the environment names, as for Oracle's clients. */
  public @Nullable String database() {
    return env.getOrDefault("TWO_TASK", env.get("ORACLE_SID"));
  }
}
