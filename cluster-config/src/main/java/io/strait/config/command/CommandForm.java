package io.strait.config.command;

import io.strait.config.syntax.Cursor;
import java.util.function.Function;

/** One row of {@link Commands}: the keywords that begin a command, and how the rest is read. */
public final class CommandForm {
  private final String name;
  private final String arguments;
  private final String summary;
  final Function<Cursor, Command> reader;

  CommandForm(String name, String arguments, String summary, Function<Cursor, Command> reader) {
    this.name = name;
    this.arguments = arguments;
    this.summary = summary;
    this.reader = reader;
  }

  /** One or two keywords, as in {@code ADD EXTRACT}. */
  public String name() {
    return name;
  }

  /** Keywords are in upper case, and what the user fills in is in lower case. */
  public String arguments() {
    return arguments;
  }

  public String syntax() {
    return arguments.isEmpty() ? name : name + " " + arguments;
  }

  public String summary() {
    return summary;
  }
}
