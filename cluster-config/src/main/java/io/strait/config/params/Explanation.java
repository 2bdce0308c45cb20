package io.strait.config.params;

import io.strait.config.expression.Expression;
import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ErrorRules;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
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
    if (value == null || value.equals(false) || value.equals(0L) || value.equals(ErrorRules.NONE)) {
      return "";
    }
    if (value instanceof Expression expression) {
      return " " + text(expression);
    } else if (value instanceof Duration length) {
      return length.isZero()
          ? ""
          : " "
              + BigDecimal.valueOf(length.toMillis(), 3).stripTrailingZeros().toPlainString()
              + " seconds";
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

    return Stream.of(value.getClass().getRecordComponents())
        .map(field -> line(label(field.getName()) + ":", valueOf(field, value), margin))
        .collect(Collectors.joining());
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

  private static String label(String field) {
    return field.replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }

  /** As it could be written, with parentheses round each inner operation. */
  private static String text(Expression expression) {
    if (expression instanceof Expression.Column column) {
      return (column.qualifier() == null ? "" : column.qualifier() + ".") + column.name();
    } else if (expression instanceof Expression.Literal literal) {
      return "'" + literal.text().replace("'", "''") + "'";
    } else if (expression instanceof Expression.Numeral numeral) {
      return numeral.number().toPlainString();
    } else if (expression instanceof Expression.Inquiry inquiry) {
      return "@GETENV ('" + inquiry.key().spellings().get(0).replace(" ", "', '") + "')";
    } else if (expression instanceof Expression.Call call) {
      return call.arguments().stream()
          .map(Explanation::text)
          .collect(Collectors.joining(", ", call.function().keyword() + " (", ")"));
    }
    Expression.Chain chain = (Expression.Chain) expression;
    return operand(chain.first())
        + chain.links().stream()
            .map(link -> " " + link.operator().spellings().get(0) + " " + operand(link.operand()))
            .collect(Collectors.joining());
  }

  private static String operand(Expression expression) {
    return expression instanceof Expression.Chain ? "(" + text(expression) + ")" : text(expression);
  }
}
