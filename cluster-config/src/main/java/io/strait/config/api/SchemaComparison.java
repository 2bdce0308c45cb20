package io.strait.config.api;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to COMPARE SCHEMA.
 *
 * @param script whether it is to be shown as SQL
 */
public record SchemaComparison(List<Gap> gaps, boolean script) implements Reply.Worded {
  /**
   * An object of the source's that the target lacks or has otherwise.
   *
   * @param statements what CUTOVER would run for it
   * @param obstacle why CUTOVER will not carry it; null if it will try
   */
  public record Gap(
      String object, boolean missing, List<String> statements, @Nullable String obstacle) {
    private String line() {
      return (missing ? "Missing: " : "Different: ")
          + object
          + "."
          + (obstacle == null ? "" : " " + obstacle);
    }

    /** A line end in a name would end the comment. */
    private String sql() {
      return "-- "
          + line().replaceAll("\\R", " ")
          + (obstacle != null
              ? ""
              : statements.stream().map(statement -> "\n" + statement + ";").collect(joining()));
    }
  }

  @Override
  public String asText() {
    return gaps.isEmpty()
        ? (script ? "-- " : "") + "The target has all of the source's schema."
        : gaps.stream().map(script ? Gap::sql : Gap::line).collect(joining("\n"));
  }
}
