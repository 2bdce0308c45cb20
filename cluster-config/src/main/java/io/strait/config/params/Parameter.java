package io.strait.config.params;

import io.strait.config.syntax.Cursor;
import java.util.Set;

/** One row of {@link Parameters}: a keyword, what Strait does with it, and how it is read. */
public final class Parameter {
  public enum Support {
    BUILT,
    /** Accepted and listed by {@code check}: it tunes something that Strait does not have. */
    NO_EFFECT,
    /** Not built, and ignoring it would change or expose data. */
    REFUSED
  }

  /** Reads what follows the keyword, which is at {@code start}. */
  @FunctionalInterface
  interface Reader {
    void read(Draft draft, Cursor in, int start);
  }

  private final String name;
  private final Support support;
  private final String arguments;
  private final String summary;
  final Set<FileKind> files;
  final Reader reader;

  Parameter(
      String name,
      Support support,
      Set<FileKind> files,
      String arguments,
      String summary,
      Reader reader) {
    this.name = name;
    this.support = support;
    this.files = files;
    this.arguments = arguments;
    this.summary = summary;
    this.reader = reader;
  }

  public String name() {
    return name;
  }

  public Support support() {
    return support;
  }

  public String syntax() {
    return arguments.isEmpty() ? name : name + " " + arguments;
  }

  /** What it does; or why it has no effect; or why it is refused, and what to do. */
  public String summary() {
    return summary;
  }
}
