package io.strait.cli.session;

import static java.util.stream.Collectors.joining;

import io.strait.cli.io.CliException;
import io.strait.config.command.ClientCommands;
import io.strait.config.command.Commands;
import io.strait.config.syntax.Secrets;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The commands given to one shell or script, for HISTORY and {@code !}. It is never written. */
final class History {
  private final NavigableMap<Integer, String> lines = new TreeMap<>();
  private int count;

  void add(String line) {
    lines.put(++count, line.strip());
    lines.remove(count - ClientCommands.MOST_HISTORY);
  }

  String latest(int wanted) {
    return lines.tailMap(count - wanted, false).entrySet().stream()
        .map(line -> line.getKey() + ": " + shown(line.getValue()) + "\n")
        .collect(joining());
  }

  /** By its number, by how far back it is, or by how it begins. */
  String find(String which) {
    Optional<String> found;
    if (which.matches("-?[0-9]{1,9}")) {
      int number = Integer.parseInt(which);
      found = Optional.ofNullable(lines.get(number < 0 ? count + 1 + number : number));
    } else {
      found =
          lines.descendingMap().values().stream()
              .filter(line -> line.regionMatches(true, 0, which, 0, which.length()))
              .findFirst();
    }
    return found.orElseThrow(
        () -> CliException.failed("there is no such command; HISTORY lists them"));
  }

  static String shown(String line) {
    if (!Secrets.mayHold(line)) {
      return line;
    }
    String verb = line.split("[^A-Za-z]", 2)[0].toUpperCase(Locale.ROOT);
    return (Commands.verbs().contains(verb) ? verb + " " : "")
        + "(not shown: it may hold a password)";
  }
}
