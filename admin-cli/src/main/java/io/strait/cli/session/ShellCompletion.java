package io.strait.cli.session;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Answers completion/strait.bash, from the same table of commands as Strait's own shell. */
public final class ShellCompletion {
  private static final List<String> PROGRAMS =
      List.of("node", "replicate", "check", "selftest", "demo", "extract", "replicat");

  private ShellCompletion() {}

  /** The last word is the one being typed. Returns what may stand there, one to a line. */
  public static String choices(List<String> words) {
    List<String> earlier = words.subList(0, Math.max(0, words.size() - 1));
    String typed = words.isEmpty() ? "" : words.get(words.size() - 1);
    return Stream.concat(
            earlier.isEmpty() ? PROGRAMS.stream() : Stream.<String>empty(),
            Completion.after(earlier, typed.isEmpty() ? "a" : typed).stream())
        .collect(joining("\n"));
  }
}
