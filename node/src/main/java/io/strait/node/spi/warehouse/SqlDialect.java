package io.strait.node.spi.warehouse;

import static java.util.stream.Collectors.joining;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.spi.table.Table.Field;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How one engine writes a mapping's statements. Tables come quoted. In a statement over two, {@code
 * t} is the one that changes and {@code s} the other.
 */
public abstract class SqlDialect {
  private static final Map<String, Integer> WHOLE_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "integer", 32, "bigint", 64);

  public abstract Flavor flavor();

  public abstract String quote(String name);

  public abstract String number();

  public abstract String text(int characters);

  public abstract String timestamp();

  /** Of rows for which {@code on} and {@code where} hold. */
  public abstract String updateFrom(
      String table, String rows, String on, Map<String, String> values, String where);

  /** Whether two values of a column differ in any way, as by letter case or by being NULL. */
  public abstract String differ(Field field, String one, String other);

  public abstract String retype(String table, Field field);

  /** Whether one statement may insert a row before the row that its foreign key refers to. */
  public boolean checksForeignKeysAtStatementEnd() {
    return false;
  }

  /** The name that a word without quotes stands for. */
  public String fold(String word) {
    return word;
  }

  public String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** A subquery's value of that type, in a form that the column takes. */
  public String assigned(String value, String type, Field column) {
    return value;
  }

  /** A text column without its limit, and the condition that a value is past that. */
  public record Unlimited(Field field, String tooLong) {}

  /** Empty if the column has no such limit, or the engine no such type. */
  public Optional<Unlimited> unlimited(Field field) {
    return Optional.empty();
  }

  /** Blanks at the end do not count, since the server cuts them off. */
  protected final Optional<Unlimited> unlimited(Field field, String limitedType, String otherType) {
    Matcher limited =
        Pattern.compile(limitedType + "\\((\\d+)\\)( collate .*|)").matcher(field.declared());
    return limited.matches()
        ? Optional.of(
            new Unlimited(
                Field.of(field.name(), otherType + limited.group(2)),
                "char_length(rtrim(%s)) > %s".formatted(quote(field.name()), limited.group(1))))
        : Optional.empty();
  }

  /** The numbers that a column holds, once they are rounded to the scale of these bounds. */
  public record Range(BigDecimal least, BigDecimal most) {
    public static Range ofBits(int bits, boolean unsigned) {
      BigDecimal beyond = BigDecimal.valueOf(2).pow(unsigned ? bits : bits - 1);
      return new Range(
          unsigned ? BigDecimal.ZERO : beyond.negate(), beyond.subtract(BigDecimal.ONE));
    }
  }

  /** Empty unless it is a column of exact numbers with a limit. */
  public Optional<Range> range(Field field) {
    DataType type = field.column().type();
    String declared = field.declared().toLowerCase(Locale.ROOT);
    boolean unsigned = declared.contains("unsigned");
    Integer bits = WHOLE_BITS.get(declared.replaceFirst("[ (].*", ""));
    if (bits != null) {
      return Optional.of(Range.ofBits(bits, unsigned));
    } else if (type.kind() != DataType.Kind.DECIMAL
        || type.size() == DataType.UNSIZED
        || type.scale() == DataType.UNSIZED) {
      return Optional.empty();
    }
    BigDecimal most = new BigDecimal(new BigInteger("9".repeat(type.size())), type.scale());
    return Optional.of(
        new Range(unsigned ? BigDecimal.valueOf(0, type.scale()) : most.negate(), most));
  }

  /**
   * A value that is no number, as the number that its column would make of it. Empty if that cannot
   * be told.
   */
  public Optional<String> asNumber(String value, String type) {
    return Optional.empty();
  }

  /**
   * What must hold besides for a number past a column's bounds to be refused; it begins with AND.
   */
  public String andIsRefused(String number, Field column) {
    return "";
  }

  /** Of a value as text, without the blanks at its end that the server would cut off. */
  public String length(String value) {
    return "char_length(rtrim(" + value + "))";
  }

  /** The first characters of a number or a text. */
  public abstract String excerpt(String value, int characters);

  /** A subquery whose columns are computed once, however often the query around it names them. */
  public String computedOnce(String query) {
    return query;
  }

  /** In the session's zone, which is UTC. */
  public String moment(LocalDateTime moment) {
    return "timestamp '"
        + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' ')
        + "'";
  }

  public String now() {
    return "current_timestamp";
  }

  public String insert(String table, List<String> columns, String query) {
    return "insert into %s (%s) %s".formatted(table, list("", columns), query);
  }

  public String update(String table, String alias, String assignments, String where) {
    return "update %s %s set %s where %s".formatted(table, alias, assignments, where);
  }

  /** {@code on} is given the prefix of the columns of the table that changes. */
  public String deleteFrom(String table, String rows, Function<String, String> on) {
    return "delete from %s t where exists (select 1 from %s s where %s)"
        .formatted(table, rows, on.apply("t."));
  }

  public final String index(String name, String table, List<String> columns) {
    return "create index %s on %s (%s)".formatted(quote(fold(name)), table, list("", columns));
  }

  /** Whether the values are those of a row of the table, in the form that lets that table lead. */
  public String among(List<String> values, String table, List<String> columns) {
    return "(%s) in (select %s from %s)"
        .formatted(String.join(", ", values), list("", columns), table);
  }

  public final String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  /** The prefix is an alias with its dot, or empty. */
  public final List<String> each(String prefix, List<String> columns) {
    return columns.stream().map(column -> prefix + quote(column)).toList();
  }

  public final String list(String prefix, List<String> columns) {
    return String.join(", ", each(prefix, columns));
  }

  public final String same(String one, String other, List<String> columns) {
    return equal(each(one, columns), each(other, columns));
  }

  public final String define(List<Field> fields) {
    return fields.stream()
        .map(field -> quote(field.name()) + " " + field.declared())
        .collect(joining(", "));
  }

  public static String equal(List<String> these, List<String> those) {
    return IntStream.range(0, these.size())
        .mapToObj(i -> these.get(i) + " = " + those.get(i))
        .collect(joining(" and "));
  }

  protected final String assign(String prefix, Map<String, String> values) {
    return values.entrySet().stream()
        .map(each -> prefix + quote(each.getKey()) + " = " + each.getValue())
        .collect(joining(", "));
  }

  protected static String orOneIsNull(String unequal, String one, String other) {
    return "(%s or (%s is null and %s is not null) or (%2$s is not null and %3$s is null))"
        .formatted(unequal, one, other);
  }
}
