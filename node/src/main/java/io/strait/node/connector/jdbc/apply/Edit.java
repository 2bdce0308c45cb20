package io.strait.node.connector.jdbc.apply;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements for one alteration.
 *
 * @param needed those without which the target's rows would be wrong or refused
 * @param optional those that only make the table more like the source's
 * @param refusal why only the operator can make it
 */
public record Edit(List<String> needed, List<String> optional, @Nullable String refusal) {
  public static final Edit NONE = needed(List.of());

  public Edit(List<String> needed, List<String> optional) {
    this(needed, optional, null);
  }

  public static Edit needed(List<String> statements) {
    return new Edit(statements, List.of());
  }

  public static Edit optional(List<String> statements) {
    return new Edit(List.of(), statements);
  }

  public static Edit refused(String why) {
    return new Edit(List.of(), List.of(), why);
  }
}
