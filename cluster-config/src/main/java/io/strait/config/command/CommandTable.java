package io.strait.config.command;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** What each subject fills with its rows, to make up {@link Commands}. */
final class CommandTable {
  final Map<String, CommandForm> forms = new LinkedHashMap<>();
  final Map<String, String> refused = new LinkedHashMap<>();

  /** The name is one or two keywords. */
  void add(String name, String arguments, String summary, Function<Cursor, Command> reader) {
    claim(name);
    forms.put(name, new CommandForm(name, arguments, summary, reader));
  }

  /** GGSCI's commands that are not built, and what to do without them. */
  void refuse(String remedy, String... names) {
    for (String name : names) {
      claim(name);
      refused.put(name, remedy);
    }
  }

  private void claim(String name) {
    if (forms.containsKey(name) || refused.containsKey(name)) {
      throw new IllegalStateException(name + " is defined twice");
    }
  }

  /** GGSCI's commands that have nothing to do here, whatever follows them, and why. */
  void accept(String reason, String... names) {
    for (String name : names) {
      add(
          name,
          "",
          "Has no effect: " + reason,
          in -> {
            skipRest(in);
            return new ClientCommands.NoEffect(name, reason);
          });
    }
  }

  static void skipRest(Cursor in) {
    while (in.hasMore()) {
      Values.raw(in, "an option");
    }
  }
}
