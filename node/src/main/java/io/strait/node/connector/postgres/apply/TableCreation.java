package io.strait.node.connector.postgres.apply;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.apply.NewTable;
import io.strait.node.connector.postgres.schemacopy.SchemaCopy;
import io.strait.node.connector.postgres.schemacopy.TablesWith;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Creates what a PostgreSQL target lacks of a source's tables, in the open transaction. */
final class TableCreation {
  private final Connection open;
  private final NewTables request;
  private final List<TableName> created = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<String> statements = new ArrayList<>();

  TableCreation(Connection open, NewTables request) throws SQLException {
    this.open = open;
    this.request = request;
    // Two pipelines could otherwise both find a shared type missing.
    PostgresOwnTables.lockAndCreate(open);
  }

  /** For a source of another engine. */
  List<String> from(List<Table> shapes, TargetNames present) throws SQLException {
    for (Table shape : request.arriving(shapes)) {
      TableName name = targetOf(shape.name());
      if (!present.exists(name)) {
        NewNames newNames = NewNames.of(shape.engine(), request.foldsNames());
        NewTable table = PostgresTables.plan(shape, name, newNames);
        for (String statement : PostgresTables.creation(open, table)) {
          run(statement);
        }
        defer(
            name,
            Stream.concat(
                    PostgresTables.indexes(table).stream(),
                    PostgresTables.cascadeIndexes(
                        shape, name, newNames, PostgresTables.holdsUnicode(open))
                        .stream())
                .toList());
        notes.addAll(table.notes());
        created.add(name);
      }
    }
    return outcome();
  }

  List<String> like(SourceView source) throws SQLException {
    SchemaCopy.Result made = SchemaCopy.create(source, open, request.names(), request.byOperator());
    created.addAll(made.created());
    notes.addAll(made.notes());
    statements.addAll(made.statements());
    for (TableName table : created) {
      defer(table, made.afterLoad().getOrDefault(table, List.of()));
    }
    withhold();
    secureRows(source);
    return outcome();
  }

  /**
   * The server knows best what needs a column, so the indexes are built at once, and go with it.
   */
  private void withhold() throws SQLException {
    Map<TableName, Map<String, NewTables.Withheld>> columns = new HashMap<>();
    request
        .withheld()
        .forEach((table, withheld) -> columns.put(request.names().get(table), withheld));
    List<TableName> parentsFirst = created.stream().filter(columns::containsKey).toList();
    for (int i = parentsFirst.size() - 1; i >= 0; i--) {
      for (String statement : PostgresOwnTables.takeDeferred(open, parentsFirst.get(i))) {
        Sql.execute(open, statement);
      }
    }
    String isOwn =
        "select attinhcount = 0 from pg_attribute where attrelid = ?::regclass and attname = ?::name";
    for (TableName table : parentsFirst) {
      for (Map.Entry<String, NewTables.Withheld> column :
          requireNonNull(columns.get(table)).entrySet()) {
        if (Sql.holds(open, isOwn, Quote.table(table), column.getKey())) {
          withhold(table, column.getKey(), column.getValue());
        }
      }
    }
  }

  private void withhold(TableName table, String column, NewTables.Withheld how)
      throws SQLException {
    String alter = "ALTER TABLE " + Quote.table(table);
    if (how == NewTables.Withheld.LEFT_OUT) {
      run(alter + " DROP COLUMN " + Quote.name(column) + " CASCADE");
      return;
    }
    String checks =
        """
        select conname from pg_constraint join pg_attribute on attrelid = conrelid and attnum = any (conkey)
        where conrelid = ?::regclass and attname = ?::name and contype = 'c'""";
    for (String check :
        Sql.list(open, checks, row -> row.getString(1), Quote.table(table), column)) {
      run(alter + " DROP CONSTRAINT " + Quote.name(check));
    }
    String alterColumn = alter + " ALTER COLUMN " + Quote.name(column);
    run(alterColumn + " DROP DEFAULT");
    run(alterColumn + (how == NewTables.Withheld.HASHED ? " TYPE text" : " DROP NOT NULL"));
  }

  /**
   * Also of the tables that were there. Until it has policies, such a table shows rows only to its
   * owner.
   */
  private void secureRows(SourceView source) throws SQLException {

    String isOpen = "select not relrowsecurity from pg_class where oid = to_regclass(?)";
    List<TableName> secured = new ArrayList<>();
    for (TableName table : source.ask(new TablesWith(TablesWith.Trait.ROW_SECURITY))) {
      if (request.names().containsKey(table)
          && Sql.holds(open, isOpen, Quote.table(targetOf(table)))) {
        run("ALTER TABLE " + Quote.table(targetOf(table)) + " ENABLE ROW LEVEL SECURITY");
        secured.add(targetOf(table));
      }
    }
    if (!secured.isEmpty()) {
      notes.add(
          "Row security is on for "
              + Words.some(secured, "table")
              + ", as at the source. CUTOVER adds the policies.");
    }
  }

  private void run(String statement) throws SQLException {
    Sql.execute(open, statement);
    statements.add(statement);
  }

  private void defer(TableName table, List<String> afterLoad) throws SQLException {
    PostgresOwnTables.defer(open, table, afterLoad);
    statements.addAll(afterLoad);
  }

  private List<String> outcome() throws SQLException {
    if (!created.isEmpty()) {
      notes.add(0, request.summary(created));
    }
    if (request.isDryRun()) {
      open.rollback();
      statements.forEach(statement -> notes.add(statement.strip() + ";"));
    }
    return notes;
  }

  private TableName targetOf(TableName table) {
    return requireNonNull(request.names().get(table));
  }
}
