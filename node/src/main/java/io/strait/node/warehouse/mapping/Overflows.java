package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse.Output;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that overflow their columns within the query itself, for rows that never pass
 * through the node.
 */
final class Overflows {
  private static final Set<Integer> WHOLE =
      Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);
  private static final Set<Integer> FRACTIONAL =
      Set.of(Types.NUMERIC, Types.DECIMAL, Types.REAL, Types.FLOAT, Types.DOUBLE);
  private static final Set<Integer> TEXT =
      Set.of(
          Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.CLOB,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.NCLOB);

  /** Not every engine reads a longer literal. */
  private static final int MOST_DIGITS = 37;

  /** The name under which a row is rejected for this value, which is null if it is not known. */
  static String reason(Field field, @Nullable String value) {
    DataType type = field.column().type();
    return (isLimitedText(type)
                && (value == null || value.codePointCount(0, value.length()) > type.size())
            ? "TOO LONG "
            : "DOES NOT FIT ")
        + field.name();
  }

  /** The condition that a value of the query overflows; empty if none can, or it cannot be told. */
  static Optional<String> condition(String value, Output output, Field field, SqlDialect sql) {
    DataType type = field.column().type();
    boolean isNumber = WHOLE.contains(output.type()) || FRACTIONAL.contains(output.type());
    if (isLimitedText(type)) {
      return isNumber || TEXT.contains(output.type())
          ? Optional.of(sql.length(value) + " > " + type.size())
          : Optional.empty();
    }
    return (isNumber ? Optional.of(value) : sql.asNumber(value, output.typeName()))
        .flatMap(
            number ->
                outside(number, output, field, sql)
                    .map(outside -> "(" + outside + ")" + sql.andIsRefused(number, field)));
  }

  private static Optional<String> outside(
      String number, Output output, Field field, SqlDialect sql) {
    if (field.column().type().kind() == Kind.FLOAT32
        && FRACTIONAL.contains(output.type())
        && output.type() != Types.REAL) {
      return Optional.of("abs(%s) > %s".formatted(number, Float.MAX_VALUE));
    }
    return sql.range(field)
        .filter(range -> range.most().precision() <= MOST_DIGITS)
        .map(
            range -> {
              int scale = range.most().scale();
              if (WHOLE.contains(output.type()) && scale >= 0) {
                return "%s not between %s and %s"
                    .formatted(number, range.least().toBigInteger(), range.most().toBigInteger());
              }
              BigDecimal half = BigDecimal.valueOf(5, scale + 1);
              return "%s >= %s or %1$s %s"
                  .formatted(
                      number,
                      range.most().add(half).toPlainString(),
                      range.least().signum() == 0
                          ? "< 0"
                          : "<= " + range.least().subtract(half).toPlainString());
            });
  }

  private static boolean isLimitedText(DataType type) {
    return (type.kind() == Kind.CHAR || type.kind() == Kind.TEXT)
        && type.size() != DataType.UNSIZED;
  }

  private Overflows() {}
}
