package io.strait.config.props;

import io.strait.config.syntax.Spelling;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The properties of one handler or event handler, by their names after its prefix. */
final class Section {
  private static final Pattern AMOUNT =
      Pattern.compile("([0-9]{1,12}(?:\\.[0-9]{1,6})?)\\s*(\\p{Alpha}*)");
  private static final Duration LONGEST = Duration.ofDays(366);

  private final Line origin;
  private final String prefix;
  private final Map<String, Line> lines = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The origin is the line that names the handler. */
  Section(Line origin, String prefix) {
    this.origin = origin;
    this.prefix = prefix;
  }

  /** Returns the earlier line that this one overrides. */
  Optional<Line> put(String name, Line line) {
    return Optional.ofNullable(lines.put(name, line));
  }

  Map<String, Line> lines() {
    return lines;
  }

  /** One that is left empty counts as not given. */
  Optional<Line> line(String name) {
    return Optional.ofNullable(lines.get(name)).filter(line -> !line.value().isEmpty());
  }

  Line required(String name, String example) {
    return line(name)
        .orElseThrow(
            () -> origin.error("the handler needs a line " + prefix + name + "=" + example));
  }

  /** Here, one that is left empty is the empty text. */
  String text(String name, String otherwise) {
    Line line = lines.get(name);
    return line == null ? otherwise : line.value();
  }

  boolean flag(String name, boolean otherwise) {
    return line(name)
        .map(line -> choice(line, List.of("true", "false")).equals("true"))
        .orElse(otherwise);
  }

  /** The constant's name is typed in any case, with hyphens or underscores. */
  <E extends Enum<E>> E choice(String name, E otherwise) {
    return line(name).map(line -> choice(line, otherwise.getDeclaringClass())).orElse(otherwise);
  }

  static <E extends Enum<E>> E choice(Line line, Class<E> type) {
    List<String> words =
        Stream.of(type.getEnumConstants()).map(c -> c.name().toLowerCase(Locale.ROOT)).toList();
    return type.getEnumConstants()[words.indexOf(choice(line, words))];
  }

  static String choice(Line line, List<String> words) {
    return words.stream()
        .filter(word -> word.replace('-', '_').equalsIgnoreCase(line.value().replace('-', '_')))
        .findFirst()
        .orElseThrow(
            () -> {
              String guess = suggest(line.value(), words, "");
              return line.expected(
                  Spelling.alternatives(words) + (guess.isEmpty() ? "" : "; " + guess));
            });
  }

  /** As {@link Spelling#suggest}, for words in any case. */
  static String suggest(String typed, Collection<String> words, String fallback) {
    Map<String, String> spelt = new LinkedHashMap<>();
    words.forEach(word -> spelt.put(word.toUpperCase(Locale.ROOT), word));
    String advice = Spelling.suggest(typed, spelt.keySet(), fallback);
    return spelt.entrySet().stream()
        .filter(word -> advice.endsWith(" " + word.getKey() + "?"))
        .map(word -> "did you mean " + word.getValue() + "?")
        .findFirst()
        .orElse(advice);
  }

  /** Zero counts as not given. */
  long size(String name, long otherwise) {
    Map<String, Long> units =
        Map.of("b?|bytes?", 1L, "ki?b?", 1L << 10, "mi?b?", 1L << 20, "gi?b?", 1L << 30);
    return line(name)
        .map(line -> amount(line, units, 1L << 40, "a size up to 1024g, such as 512k, 64m or 1g"))
        .filter(size -> size > 0)
        .orElse(otherwise);
  }

  /** Zero when it is not given. A bare number counts milliseconds. */
  Duration duration(String name) {
    Map<String, Long> units =
        Map.of(
            "|ms|millis(econds?)?", 1L,
            "s|secs?|seconds?", 1000L,
            "m|mins?|minutes?", 60_000L,
            "h|hrs?|hours?", 3_600_000L,
            "d|days?", 86_400_000L);
    String what = "a time up to a year, such as 500ms, 30s, 5m or 1h";
    return Duration.ofMillis(
        line(name).map(line -> amount(line, units, LONGEST.toMillis(), what)).orElse(0L));
  }

  private static long amount(Line line, Map<String, Long> units, long max, String what) {
    Matcher typed = AMOUNT.matcher(line.value().toLowerCase(Locale.ROOT));
    return units.entrySet().stream()
        .filter(unit -> typed.matches() && typed.group(2).matches(unit.getKey()))
        .map(unit -> (long) Math.ceil(Double.parseDouble(typed.group(1)) * unit.getValue()))
        .filter(amount -> amount <= max)
        .findFirst()
        .orElseThrow(() -> line.expected(what));
  }
}
