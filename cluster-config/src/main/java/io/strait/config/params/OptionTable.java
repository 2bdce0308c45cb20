package io.strait.config.params;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The options of one parameter: those that its reader takes, those with no effect, and those that
 * are refused. Names are divided by blanks. One with no effect ends in + if it takes a value, and
 * in * if it takes all up to the next option.
 */
final class OptionTable {
  private record Unused(String reason, char mark) {}

  private final List<String> accepted = new ArrayList<>();
  private final List<String> refused = new ArrayList<>();
  private final Map<String, String> remedies = new HashMap<>();
  private final Map<String, Unused> unused = new HashMap<>();

  private OptionTable() {}

  static OptionTable of(String names) {
    var table = new OptionTable();
    table.accepted.addAll(List.of(names.split(" ")));
    return table;
  }

  OptionTable unused(String reason, String names) {
    for (String entry : names.split(" ", -1)) {
      String name = entry.replaceFirst("[+*]$", "");
      accepted.add(name);
      unused.put(name, new Unused(reason, entry.charAt(entry.length() - 1)));
    }
    return this;
  }

  OptionTable refusing(String names) {
    refused.addAll(List.of(names.split(" ")));
    return this;
  }

  /** For options whose refusal has more to say than to do without them. */
  OptionTable refusing(String reasonAndRemedy, String names) {
    List.of(names.split(" ")).forEach(name -> remedies.put(name, reasonAndRemedy));
    return refusing(names);
  }

  boolean knows(String keyword) {
    return accepted.contains(keyword) || refused.contains(keyword);
  }

  /** Takes the next option's keyword; of one with no effect, its values too. */
  String next(Cursor in, Notes notes) {
    return next(in, notes, "correct or remove it");
  }

  String next(Cursor in, Notes notes, String remedy) {
    int start = in.nextOffset();
    String option = in.peekKeyword();
    if (remedies.containsKey(option)) {
      throw in.error(start, option + " is not supported: " + remedies.get(option));
    }
    new Options(accepted, refused).rejectRefused(in);
    if (!accepted.contains(option)) {
      throw in.expected("an option", Spelling.suggest(option, accepted, remedy));
    }
    in.accept(option);
    Unused passed = unused.get(option);
    if (passed != null) {
      notes.noEffect(start, option, passed.reason());
      if (passed.mark() == '+') {
        UnusedArguments.skipValue(in);
      }
      while (passed.mark() == '*' && in.hasMore() && in.peek() != ')' && !knows(in.peekKeyword())) {
        UnusedArguments.rejectParameter(in);
        UnusedArguments.skipValue(in);
      }
    }
    return option;
  }
}
