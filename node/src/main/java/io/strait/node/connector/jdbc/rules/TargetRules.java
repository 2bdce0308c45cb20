package io.strait.node.connector.jdbc.rules;

import io.strait.node.spi.table.Rule;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The rules that a target has. Their names count in any letter case. */
final class TargetRules {
  private final Map<String, List<Rule>> byTable;
  private final Map<String, Rule.Program> programs = new HashMap<>();

  TargetRules(List<Rule> rules) {
    byTable = rules.stream().collect(Collectors.groupingBy(rule -> key(rule.table().toString())));
    for (Rule rule : rules) {
      if (rule instanceof Rule.Program program) {
        programs.put(key(program.table(), program.kind(), program.name()), program);
      }
    }
  }

  <R extends Rule> boolean has(Class<R> kind, TableName table, Predicate<R> test) {
    return byTable.getOrDefault(key(table.toString()), List.of()).stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .anyMatch(test);
  }

  /** {@code place} is its table, or anything else in its schema. */
  boolean hasProgram(TableName place, String kind, String name) {
    return program(place, kind, name).isPresent();
  }

  Optional<Rule.Program> program(TableName place, String kind, String name) {
    return Optional.ofNullable(programs.get(key(place, kind, name)));
  }

  /** What is a procedure on one engine is often a function on another. */
  private static String key(TableName place, String kind, String name) {
    boolean routine = kind.equals("function") || kind.equals("procedure");
    return key(
        place.schema()
            + "\0"
            + (routine ? "" : kind.endsWith("index") ? "index" : kind)
            + "\0"
            + (kind.endsWith("trigger") ? place.name() : "")
            + "\0"
            + name);
  }

  private static String key(String name) {
    return name.replace("\"", "").toLowerCase(Locale.ROOT);
  }
}
