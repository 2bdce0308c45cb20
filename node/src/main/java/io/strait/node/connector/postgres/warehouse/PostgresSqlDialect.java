package io.strait.node.connector.postgres.warehouse;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A mapping's statements for PostgreSQL. */
public final class PostgresSqlDialect extends SqlDialect {
  @Override
  public Flavor flavor() {
    return Flavor.POSTGRESQL;
  }

  @Override
  public boolean checksForeignKeysAtStatementEnd() {
    return true;
  }

  @Override
  public String quote(String name) {
    return Quote.name(name);
  }

  @Override
  public String number() {
    return "bigint";
  }

  @Override
  public String text(int characters) {
    return "text";
  }

  @Override
  public String timestamp() {
    return "timestamp with time zone";
  }

  /** The server folds only ASCII. */
  @Override
  public String fold(String word) {
    var folded = new StringBuilder();
    word.chars().forEach(c -> folded.append((char) (c < 0x80 ? Character.toLowerCase(c) : c)));
    return folded.toString();
  }

  /**
   * In a subquery, a bare NULL or literal has become text. A cast to a type with a length would
   * cut. Bytes are read as UTF-8, where the server's own cast would give hexadecimal.
   */
  @Override
  public String assigned(String value, String type, Field column) {
    if (type.equals("bytea") && holdsText(column)) {
      return "convert_from(" + value + ", 'UTF8')";
    }
    return type.equals("text") && !column.declared().matches("(text|character|bit)\\b.*")
        ? value + "::" + column.declared()
        : value;
  }

  static boolean holdsText(Field column) {
    return column.declared().matches("(text|character|(\\w+\\.)?citext)\\b.*");
  }

  @Override
  public String insert(String table, List<String> columns, String query) {
    return super.insert(table, columns, "overriding system value " + query);
  }

  @Override
  public String updateFrom(
      String table, String rows, String on, Map<String, String> values, String where) {
    return "update %s t set %s from %s s where %s and %s"
        .formatted(table, assign("", values), rows, on, where);
  }

  /** By their bytes, since some types have no equality and others a lax one. */
  @Override
  public String differ(Field field, String one, String other) {
    return "row(%1$s::%2$s)::record *<> row(%3$s::%2$s)::record"
        .formatted(one, field.declared(), other);
  }

  @Override
  public Optional<Unlimited> unlimited(Field field) {
    return unlimited(field, "character varying", "character varying");
  }

  @Override
  public String retype(String table, Field field) {
    return "alter table %s alter column %s type %s using %2$s::text::%3$s"
        .formatted(table, quote(field.name()), field.declared());
  }

  @Override
  public Optional<String> asNumber(String value, String type) {
    return type.equals("text")
        ? Optional.of(
            "case when %s ~ '^ *[-+]?[0-9]{1,255}([.][0-9]{0,255})? *$' then %1$s::numeric end"
                .formatted(value))
        : Optional.empty();
  }

  /** NaN is greater than any bound, and yet a numeric holds it. */
  @Override
  public String andIsRefused(String number, Field column) {
    return switch (column.column().type().kind()) {
      case DECIMAL -> " and (" + number + ")::text <> 'NaN'";
      case FLOAT32 -> " and (" + number + ")::text !~ 'NaN|Inf'";
      default -> "";
    };
  }

  @Override
  public String length(String value) {
    return super.length(value + "::text");
  }

  @Override
  public String excerpt(String value, int characters) {
    return "left(%s::text, %d)".formatted(value, characters);
  }

  @Override
  public String computedOnce(String query) {
    return "select * from (\n" + query + "\n) q offset 0";
  }
}
