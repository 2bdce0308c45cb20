package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.NewTable;
import io.strait.node.connector.jdbc.apply.NewTable.NewIndex;
import io.strait.node.connector.jdbc.types.SourceTraits;
import io.strait.node.connector.jdbc.types.TextMatch;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** Spells another engine's table for PostgreSQL. */
public final class PostgresTables {

  /** MySQL's limit for a B-tree. PostgreSQL's is about the same, and it refuses a longer row. */
  private static final int LONGEST_ENTRY = 3072;

  private static final int SHORT_PREFIX = 64;

  public static NewTable plan(Table shape, TableName name, NewNames newNames) {
    NewTable table =
        NewTable.of(
            withNames(shape, newNames), name, PostgresTypes.ENGINE, new PostgresColumnTypes());
    List<String> notes = new ArrayList<>(table.notes());
    if (!name.name().equalsIgnoreCase(shape.name().name())
        && SubstituteNames.match(name.name(), shape.name().name())) {
      notes.add(
          "Table "
              + shape.name()
              + " is called "
              + name
              + " on the target, which cannot take its name.");
    }
    shape
        .fields()
        .forEach(field -> substitution(field.name(), name, newNames).ifPresent(notes::add));
    return new NewTable(name, table.columns(), table.indexes(), notes);
  }

  /** Says so, if a column gets another name. */
  static Optional<String> substitution(String column, TableName table, NewNames newNames) {
    return Optional.of(newNames.of(column))
        .filter(name -> !name.equalsIgnoreCase(column))
        .map(
            name ->
                "Column %s of %s is called %s on the target, which cannot take its name."
                    .formatted(TableName.readable(column), table, TableName.readable(name)));
  }

  private static Table withNames(Table shape, NewNames names) {
    return new Table(
        shape.name(),
        shape.engine(),
        shape.fields().stream()
            .map(
                field ->
                    new Table.Field(
                        field.column().named(names.of(field.name())), field.notNull(), ""))
            .toList(),
        shape.indexes().stream()
            .map(
                index ->
                    new Index(
                        index.name(),
                        index.role(),
                        index.parts().stream()
                            .map(part -> new Index.Part(names.of(part.column()), part.prefix()))
                            .toList()))
            .toList(),
        List.of(),
        true);
  }

  static boolean holdsUnicode(java.sql.Connection open) throws SQLException {
    return "UTF8".equals(open.unwrap(PGConnection.class).getParameterStatus("server_encoding"));
  }

  /** For the cascades that find their rows as the source's collation does. */
  static List<String> cascadeIndexes(
      Table shape, TableName name, NewNames names, boolean foldsAccents) {
    return shape.unloggedCascades().stream()
        .flatMap(key -> shape.field(key.columns().get(0)).stream())
        .map(Table.Field::column)
        .distinct()
        .flatMap(
            column ->
                Stream.of(TextMatch.of(SourceTraits.collationOf(column)))
                    .filter(match -> !match.isExact())
                    .map(match -> match.folded(Quote.name(names.of(column.name())), foldsAccents)))
        .map(folded -> "create index on " + Quote.table(name) + " (" + folded + ")")
        .toList();
  }

  /** With its schema, and without its indexes. */
  public static List<String> creation(java.sql.Connection open, NewTable table)
      throws SQLException {
    String schema = table.name().schema();
    String statement =
        table.columns().stream()
            .map(
                c -> Quote.name(c.name()) + " " + c.type().sql() + (c.notNull() ? " not null" : ""))
            .collect(joining(", ", "create table " + Quote.table(table.name()) + " (", ")"));
    // Even IF NOT EXISTS needs the right to create one.
    return Sql.holds(open, "select true from pg_namespace where nspname = ?", schema)
        ? List.of(statement)
        : List.of("create schema " + Quote.name(schema), statement);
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
