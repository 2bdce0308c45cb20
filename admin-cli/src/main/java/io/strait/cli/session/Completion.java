package io.strait.cli.session;

import io.strait.cli.view.Help;
import io.strait.config.command.CommandForm;
import io.strait.config.command.Commands;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The keywords that can come next in a command, from the table of commands. */
final class Completion {
  private static final Pattern KEYWORD = Pattern.compile("\\b[A-Z]{2,}\\b");

  private Completion() {}

  /** They are in lower case if the word being typed is. */
  static List<String> after(List<String> earlier, String typed) {
    List<String> words =
        earlier.stream().map(word -> word.replace(",", "").toUpperCase(Locale.ROOT)).toList();
    boolean lower = !typed.equals(typed.toUpperCase(Locale.ROOT));
    return keywords(words).stream()
        .distinct()
        .map(word -> lower ? word.toLowerCase(Locale.ROOT) : word)
        .toList();
  }

  private static List<String> keywords(List<String> earlier) {
    if (earlier.isEmpty()) {
      return Commands.verbs();
    }
    String verb = Commands.verb(earlier.get(0));
    if (verb.equals("HELP")) {
      return earlier.size() == 1 ? Help.topics() : Commands.subjects(earlier.get(1));
    }
    var keywords = new ArrayList<String>();
    CommandForm form = Commands.find(verb);
    if (earlier.size() == 1) {
      keywords.addAll(Commands.subjects(verb));
    } else {
      CommandForm pair = Commands.find(verb + " " + Commands.subject(earlier.get(1)));
      form = pair == null ? form : pair;
    }
    if (form != null) {
      KEYWORD.matcher(form.arguments()).results().forEach(found -> keywords.add(found.group()));
    }
    keywords.removeAll(earlier);
    return keywords;
  }
}
