package io.strait.node.apply.jdbc;

import java.util.List;

/**
 * The statements for one alteration.
 *
 * @param needed those without which the target's rows would be wrong or refused
 * @param optional those that only make the table more like the source's
 */
public record Edit(List<String> needed, List<String> optional) {
  static final Edit NONE = needed(List.of());

  public static Edit needed(List<String> statements) {
    return new Edit(statements, List.of());
  }

  static Edit optional(List<String> statements) {
    return new Edit(List.of(), statements);
  }
}
