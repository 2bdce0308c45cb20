package io.strait.node.connector.jdbc.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.RowPlan.Binding;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.value.ByteText;
import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a source's rows apart into the values that a target binds, and puts its own together. */
final class RowValues {
  private static final int LONGEST_SHOWN_VALUE = 80;
  private static final int MOST_SHOWN_COLUMNS = 12;

  private final RowPlan plan;
  private final TextForm form;

  RowValues(RowPlan plan) {
    this.plan = plan;
    form = new TextForm(plan.source());
  }

  Row text(Row row) {
    return form.convert(row);
  }

  /** Throws a {@link Rejection} for a value that its column cannot hold exactly. */
  @Nullable Object[] toWrite(Row row, List<Binding> columns) {
    try {
      return convert(row, columns, true);
    } catch (Misfit misfit) {
      throw new Rejection(Code.VALUE_DOES_NOT_FIT, 0, "22000", String.valueOf(misfit.getMessage()));
    }
  }

  /** Null if the target cannot have such a row. */
  @Nullable Object @Nullable [] toFind(Row row, List<Binding> columns) {
    try {
      return convert(row, columns, false);
    } catch (Misfit misfit) {
      return null;
    }
  }

  private @Nullable Object[] convert(Row row, List<Binding> columns, boolean written) {
    Row text = form.convert(row);
    @Nullable Object[] values = new Object[columns.size()];
    int field = text.start();
    for (int i = 0, index = 0; i < values.length; i++) {
      Binding column = columns.get(i);
      for (; index < column.index(); index++) {
        field = text.next(field);
      }
      int length = text.lengthAt(field);
      if (length >= 0) {
        values[i] =
            column
                .conversion()
                .apply(new String(text.data(), field + Integer.BYTES, length, UTF_8));
      } else if (written && length == Row.ABSENT) {
        throw new Rejection(
            Code.TARGET_REJECTED_ROW,
            "the log lacks the value of " + TableName.readable(column.name()));
      } else if (written && column.slot().column().notNull()) {
        // MySQL and Oracle would put a number, the time or a default in its place.
        throw new Rejection(
            Code.TARGET_REJECTED_ROW,
            0,
            "23502",
            "column " + TableName.readable(column.name()) + " cannot be NULL");
      }
    }
    return values;
  }

  /**
   * The target's row in the source's layout. A value that agrees with the identity's is given in
   * the identity's own text, since the two engines may write it differently.
   */
  Row read(ResultSet found, Row identity) throws SQLException {
    Row known = form.convert(identity);
    Map<Integer, @Nullable String> texts = new HashMap<>();
    for (int i = 0; i < plan.columns().size(); i++) {
      Binding column = plan.columns().get(i);
      String text;
      try {
        text = column.slot().storage().reader().read(found, i + 1);
      } catch (Misfit misfit) {
        throw new Rejection(
            Code.TARGET_REJECTED_ROW,
            "the target's value of "
                + TableName.readable(column.name())
                + " cannot be read: "
                + misfit.getMessage());
      }
      String own = textAt(known, column);
      texts.put(
          column.index(),
          text == null
              ? null
              : own != null && agree(column, own, text) ? own : asSourceHas(column, text));
    }
    RowBuilder row = new RowBuilder(identity.size());
    for (int index = 0; index < plan.source().columns().size(); index++) {
      String text = texts.get(index);
      if (text == null) {
        row.mark(texts.containsKey(index) ? Row.NULL : Row.ABSENT);
      } else {
        row.text(text);
      }
    }
    return row.build();
  }

  private static boolean agree(Binding column, String ofSource, String ofTarget) {
    Storage storage = column.slot().storage();
    try {
      return column
          .conversion()
          .apply(ofSource)
          .equals(storage.from(storage.asSource("")).apply(ofTarget));
    } catch (Misfit misfit) {
      return false;
    }
  }

  private static String asSourceHas(Binding column, String text) {
    Kind stored = column.slot().storage().type().kind();
    Kind own = column.source().type().kind();
    if (own == Kind.BYTES || stored == Kind.BYTES) {
      return ByteText.carriedIfPossible(text, stored, own);
    }
    return switch (own) {
      case BOOLEAN -> text.equals("0") ? "f" : text.equals("1") ? "t" : text;
      case DATE -> text.replaceFirst(" 00:00:00(\\+00)?$", "");
      case TIMESTAMP -> text.replaceFirst("\\+00$", "");
      case INSTANT -> stored == Kind.TIMESTAMP ? text + "+00" : text;
      default -> text;
    };
  }

  /** The column whose value does not fit, or else the one that the server's words name. */
  Optional<String> blame(Row row, String reason) {
    Row text = form.convert(row);
    return Stream.concat(
            plan.columns().stream()
                .filter(c -> textAt(text, c) != null && toFind(row, List.of(c)) == null),
            plan.columns().stream()
                .filter(
                    c ->
                        Pattern.compile(
                                "(?:column |\\.)[`'\"]"
                                    + Pattern.quote(c.name())
                                    + "[`'\"](?!\\.[`\"])")
                            .matcher(reason)
                            .find()))
        .findFirst()
        .map(column -> TableName.readable(column.name()));
  }

  String describeKey(Row identity) {
    Row text = form.convert(identity);
    List<Binding> shown =
        (plan.match().isEmpty() ? plan.columns() : plan.match())
            .stream().limit(MOST_SHOWN_COLUMNS).toList();
    return shown.stream().map(c -> TableName.readable(c.name())).collect(joining(", ", "(", ")="))
        + shown.stream().map(c -> shortened(textAt(text, c))).collect(joining(", ", "(", ")"));
  }

  private static String shortened(@Nullable String value) {
    return value == null || value.length() <= LONGEST_SHOWN_VALUE
        ? requireNonNullElse(value, "NULL")
        : value.substring(0, LONGEST_SHOWN_VALUE) + "...";
  }

  private static @Nullable String textAt(Row text, Binding column) {
    return Images.text(text, text.field(column.index()));
  }
}
