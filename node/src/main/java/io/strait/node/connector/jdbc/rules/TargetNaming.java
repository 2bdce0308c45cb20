package io.strait.node.connector.jdbc.rules;

import static java.util.Objects.requireNonNull;

import io.strait.config.syntax.SqlLexer;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The target's names for the tables, views and columns that the source's SQL names. */
final class TargetNaming implements SqlTranslator.Names {
  private final Move move;
  private final SqlIdiom idiom;
  private final RuleDialect dialect;
  private final Map<TableName, TableName> relations = new HashMap<>();
  private final Map<TableName, List<Column>> sourceColumns;
  private final Map<TableName, List<Column>> targetColumns;

  /** Of tables and columns that are there. Any other name is a new one, such as an alias. */
  private final Map<String, String> known = new HashMap<>();

  TargetNaming(Move move, SqlIdiom idiom, RuleDialect dialect, List<TableName> views) {
    this.move = move;
    this.idiom = idiom;
    this.dialect = dialect;
    Map<TableName, TableCopy> copies = move.wholeCopies();
    sourceColumns = columnsOf(move.source(), copies.keySet());
    targetColumns =
        columnsOf(move.target(), copies.values().stream().map(TableCopy::target).toList());
    views.forEach(view -> relations.put(view, beside(view)));
    copies.forEach(
        (source, copy) -> {
          relations.put(source, copy.target());
          known.putIfAbsent(source.name(), copy.target().name());
          sourceColumns(source)
              .forEach(
                  column ->
                      onTarget(source, column.name())
                          .ifPresent(there -> known.putIfAbsent(column.name(), there.name())));
        });
  }

  /** A partitioned table has the columns of its partitions. */
  private static Map<TableName, List<Column>> columnsOf(
      SourceView database, Collection<TableName> tables) {
    Map<TableName, List<Column>> columns = new HashMap<>();
    database
        .define(new Selection(tables.stream().map(Selection::exactly).toList(), List.of()))
        .forEach(
            table -> table.lineage().forEach(name -> columns.putIfAbsent(name, table.columns())));
    return columns;
  }

  /** Of what is no table, and goes where its schema's tables go. */
  TableName beside(TableName source) {
    return new TableName(
        move.schemaFor(source.schema()).orElse(source.schema()), fresh(source.name()));
  }

  String fresh(String name) {
    return dialect.newName(name, move.foldsNames());
  }

  List<Column> sourceColumns(TableName table) {
    return sourceColumns.getOrDefault(table, List.of());
  }

  Optional<Column> atSource(TableName table, String column) {
    return sourceColumns(table).stream().filter(each -> each.name().equals(column)).findFirst();
  }

  Optional<Column> onTarget(TableName sourceTable, String column) {
    List<Column> columns = targetColumns.getOrDefault(relations.get(sourceTable), List.of());
    List<String> names = columns.stream().map(Column::name).toList();
    return SubstituteNames.find(column, names).map(name -> columns.get(names.indexOf(name)));
  }

  /** For an expression on the rows of one table. */
  SqlTranslator.Names within(TableName table) {
    return new SqlTranslator.Names() {
      @Override
      public Optional<TableName> table(String schema, String name) {
        return TargetNaming.this.table(schema, name);
      }

      @Override
      public String other(String name) {
        return onTarget(table, name).map(Column::name).orElseGet(() -> fresh(name));
      }
    };
  }

  @Override
  public Optional<TableName> table(String schema, String name) {
    return Optional.ofNullable(relations.get(new TableName(schema, name)));
  }

  @Override
  public String other(String name) {
    return known.containsKey(name) ? requireNonNull(known.get(name)) : fresh(name);
  }

  /** A statement for the same engine, in which only the schemas before a dot get other names. */
  String requalified(String statement) {
    List<SqlLexer.Token> tokens = SqlLexer.all(statement, idiom.flavor());
    StringBuilder result = new StringBuilder(statement);
    for (int i = tokens.size() - 2; i >= 0; i--) {
      SqlLexer.Token token = tokens.get(i);
      if (token.isName() && tokens.get(i + 1).is(".") && (i == 0 || !tokens.get(i - 1).is("."))) {
        move.schemaFor(token.bare())
            .ifPresent(
                schema -> result.replace(token.start(), token.end(), dialect.vendor.quote(schema)));
      }
    }
    return result.toString();
  }
}
