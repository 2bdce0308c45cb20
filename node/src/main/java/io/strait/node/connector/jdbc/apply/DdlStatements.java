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
public record DdlStatements(List<String> needed, List<String> optional, @Nullable String refusal) {
  public static final DdlStatements NONE = needed(List.of());

  public DdlStatements(List<String> needed, List<String> optional) {
    this(needed, optional, null);
  }

  public static DdlStatements needed(List<String> statements) {
    return new DdlStatements(statements, List.of());
  }

  public static DdlStatements optional(List<String> statements) {
    return new DdlStatements(List.of(), statements);
  }

  public static DdlStatements refused(String why) {
    return new DdlStatements(List.of(), List.of(), why);
  }
}
