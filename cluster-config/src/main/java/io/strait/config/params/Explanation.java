package io.strait.config.params;

import io.strait.config.expression.Expression;
import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ErrorRules;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a file was understood to say, as an outline with nothing empty in it, and no password. */
public final class Explanation {
  private Explanation() {}

  public static String of(Params params) {
    return params.getClass().getSimpleName().replace("Params", "") + describe(params, "\n  ");
  }

  /** Nothing, a blank and a value, or lines that each begin with the margin. */
  private static String describe(@Nullable Object value, String margin) {
    if (value == null || value.equals(false) || value.equals(ErrorRules.NONE)) {
      return "";
    }
    if (value instanceof Set<?> members) {
      return members.stream().map(member -> " " + member).sorted().collect(Collectors.joining());
    }
    if (value instanceof List<?> items) {
      return items.stream().map(item -> line("-", item, margin)).collect(Collectors.joining());
    }
    if (value instanceof Map<?, ?> entries) {
      return entries.entrySet().stream()
          .map(entry -> line(entry.getKey() + ":", entry.getValue(), margin))
          .sorted()
          .collect(Collectors.joining());
    }
    boolean isWord =
        value instanceof NamePattern
            || value instanceof TablePattern
            || value instanceof Login.Password;
    if (isWord || !value.getClass().isRecord()) {
      return " " + value;
    }
    String kind = value instanceof Expression ? " " + value.getClass().getSimpleName() : "";
    return Stream.of(value.getClass().getRecordComponents())
        .map(field -> line(field.getName() + ":", valueOf(field, value), margin))
        .collect(Collectors.joining("", kind, ""));
  }

  private static String line(String label, @Nullable Object value, String margin) {
    String text = describe(value, margin + "  ");
    return text.isEmpty() ? "" : margin + label + text;
  }

  private static @Nullable Object valueOf(RecordComponent field, Object owner) {
    try {
      return field.getAccessor().invoke(owner);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("a public record hides " + field, impossible);
    }
  }
}
