package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.node.spi.table.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The comment in which {@code strait replicate} notes the statements that it has put into a file.
 * Whatever else the file has or lacks is the user's edit.
 */
final class PipelineHeader {
  private static final String START = "-- strait replicate wrote the statements for ";
  private static final Pattern LINE =
      Pattern.compile("(?m)^" + Pattern.quote(START) + "(--tables|--exclude) (.*)\\R?");

  static String on(String text, Selection written) {
    return line("--tables", written.included())
        + line("--exclude", written.excluded())
        + without(text);
  }

  static String without(String text) {
    return LINE.matcher(text.replace("\uFEFF", "")).replaceAll("");
  }

  static Optional<Selection> of(String text) {
    Map<String, List<TablePattern>> options = new HashMap<>();
    try {
      LINE.matcher(text)
          .results()
          .forEach(
              line -> options.put(line.group(1), TablePatterns.parseList(line.group(2).strip())));
    } catch (InputException edited) {
      return Optional.empty();
    }
    return options.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Selection(
                options.getOrDefault("--tables", List.of()),
                options.getOrDefault("--exclude", List.of())));
  }

  /** A line end in a quoted name would end the comment. */
  private static String line(String option, List<TablePattern> patterns) {
    List<String> names =
        patterns.stream().map(TablePattern::toString).filter(name -> name.matches(".*")).toList();
    return names.isEmpty() ? "" : START + option + " " + String.join(",", names) + "\n";
  }

  private PipelineHeader() {}
}
