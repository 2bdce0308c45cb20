package io.strait.node.connector.postgres.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.NewTable;
import io.strait.node.connector.jdbc.apply.NewTable.NewIndex;
import io.strait.node.connector.jdbc.apply.Refusals;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spells another engine's table for PostgreSQL. */
public final class PostgresTables {
  /** The server would cut a longer name in silence. */
  private static final int LONGEST_NAME = 63;

  /** MySQL's limit for a B-tree. PostgreSQL's is about the same, and it refuses a longer row. */
  private static final int LONGEST_ENTRY = 3072;

  private static final int SHORT_PREFIX = 64;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  public static NewTable plan(Table shape, TableName name) {
    Stream.concat(
            Stream.of(name.schema(), name.name()), shape.fields().stream().map(Table.Field::name))
        .filter(each -> each.getBytes(UTF_8).length > LONGEST_NAME)
        .findFirst()
        .ifPresent(
            each -> {
              throw Refusals.creation(
                  name, "the name " + each + " is longer than " + LONGEST_NAME + " bytes");
            });
    for (Table.Field field : shape.fields()) {
      if (SYSTEM_COLUMNS.contains(field.name())) {
        throw Refusals.creation(
            name, "the column " + field.name() + " has the name of one of the server's own");
      }
    }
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
    List<Index.Part> parts = new ArrayList<>(index.index().parts());
    IntUnaryOperator bytes =
        i -> parts.get(i).prefix() == 0 ? index.columns().get(i).type().bytes() : 0;
    boolean fits = IntStream.range(0, parts.size()).map(bytes).sum() <= LONGEST_ENTRY;
    if (!fits && parts.size() == 1) {
      return "create index on " + table + " using hash (" + Quote.name(parts.get(0).column()) + ")";
    }
    for (int i = 0; !fits && i < parts.size(); i++) {
      if (bytes.applyAsInt(i) > LONGEST_ENTRY / parts.size()) {
        parts.set(i, new Index.Part(parts.get(i).column(), SHORT_PREFIX));
      }
    }
    return parts.stream()
        .map(
            part ->
                part.prefix() == 0
                    ? Quote.name(part.column())
                    : "substr(" + Quote.name(part.column()) + ", 1, " + part.prefix() + ")")
        .collect(
            joining(
                ", ",
                "create "
                    + (fits && index.role() == Index.Role.UNIQUE ? "unique " : "")
                    + "index on "
                    + table
                    + " (",
                ")"));
  }

  private PostgresTables() {}
}
