package io.strait.node.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.strait.node.postgres.PostgresTypes;
import io.strait.node.postgres.Quote;
import io.strait.node.schema.NewTable.NewIndex;
import io.strait.node.schema.TableShape.Index;
import io.strait.node.types.PostgresColumnTypes;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Spells another engine's table for PostgreSQL. */
public final class PostgresTables {
  /** The server would cut a longer name in silence. */
  private static final int LONGEST_NAME = 63;

  public static NewTable plan(TableShape shape, TableName name) {
    Stream.concat(
            Stream.of(name.schema(), name.name()),
            shape.fields().stream().map(TableShape.Field::name))
        .filter(each -> each.getBytes(UTF_8).length > LONGEST_NAME)
        .findFirst()
        .ifPresent(
            each -> {
              throw Refusals.creation(
                  name, "the name " + each + " is longer than " + LONGEST_NAME + " bytes");
            });
    return NewTable.of(shape, name, PostgresTypes.ENGINE, new PostgresColumnTypes());
  }

  /** With its schema, and without its indexes. */
  public static void create(java.sql.Connection open, NewTable table) throws SQLException {
    String schema = table.name().schema();
    // Even IF NOT EXISTS needs the right to create one.
    if (!Sql.holds(open, "select true from pg_namespace where nspname = ?", schema)) {
      Sql.execute(open, "create schema " + Quote.name(schema));
    }
    Sql.execute(
        open,
        table.columns().stream()
            .map(
                c -> Quote.name(c.name()) + " " + c.type().sql() + (c.notNull() ? " not null" : ""))
            .collect(joining(", ", "create table " + Quote.table(table.name()) + " (", ")")));
  }

  /** The server names them: the source's names need be unique only within their table. */
  public static List<String> indexes(NewTable table) {
    return table.indexes().stream()
        .filter(index -> !index.tooLong())
        .map(index -> index(Quote.table(table.name()), index))
        .toList();
  }

  private static String index(String table, NewIndex index) {
    if (index.role() == Index.Role.PRIMARY) {
      return index.names().stream()
          .map(Quote::name)
          .collect(joining(", ", "alter table " + table + " add primary key (", ")"));
    }
    return index.index().parts().stream()
        .map(
            part ->
                part.prefix() == 0
                    ? Quote.name(part.column())
                    : "substr(" + Quote.name(part.column()) + ", 1, " + part.prefix() + ")")
        .collect(
            joining(
                ", ",
                "create "
                    + (index.role() == Index.Role.UNIQUE ? "unique " : "")
                    + "index on "
                    + table
                    + " (",
                ")"));
  }

  private PostgresTables() {}
}
