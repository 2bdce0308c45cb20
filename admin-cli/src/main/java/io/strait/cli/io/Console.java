package io.strait.cli.io;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;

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
    boolean interactive) {}
