package io.strait.node.spi.warehouse;

import static java.util.stream.Collectors.joining;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.spi.table.Table.Field;
import io.strait.persistence.change.TableName;
import java.util.List;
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
