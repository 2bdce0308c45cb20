package io.strait.node.connector.jdbc.warehouse;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.apply.TargetCatalog;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.TextRows;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A mapping's session on MySQL, MariaDB, Oracle or SQL Server, with the catalog and the types that
 * a replicat uses there. Its work tables are ordinary ones, and dropped when it closes.
 */
public abstract class JdbcWarehouse extends Warehouse {

  private static final int LONG_DIGITS = 19;

  protected final TargetSession writing;
  public final TargetCatalog catalog;
  private final List<TableName> work = new ArrayList<>();

  /** The catalog's words for each field that has been described. */
  private final Map<Field, NativeColumn> described = new HashMap<>();

  protected JdbcWarehouse(TargetSession writing, JdbcDatabase database) {
    super(database);
    this.writing = writing;
    catalog = new TargetCatalog(writing);
  }

  /** By schema and name: a view's text. */
  protected abstract String viewQuery();

  /** By schema and name: the name and the condition of each CHECK constraint. */
  protected abstract String rulesQuery();

  /** The schema and the name of each of the users' tables. */
  protected abstract String tablesQuery();

  protected String declared(NativeColumn column) {
    return column.declared()
        + (column.collation().isEmpty() ? "" : " collate " + column.collation());
  }

  /** What follows CREATE in a work table's statement. */
  protected String workKind() {
    return "table";
  }

  protected String createAs(String table, String what, String from) {
    return "create %s %s as select %s from %s where 1 = 0".formatted(workKind(), table, what, from);
  }

  @Override
  public final Optional<String> schemaOf(String table) {
    return writing.dialect().schemaInPlaceOf("public");
  }

  @Override
  public final List<TableName> tables() {
    OwnTableDialect own = writing.dialect().ownTables();
    return writing
        .session()
        .lookUp(tablesQuery(), row -> new TableName(row.getString(1), row.getString(2)))
        .stream()
        .filter(
            table ->
                !(table.schema().equalsIgnoreCase(own.schema())
                    && table.name().toLowerCase(Locale.ROOT).startsWith(own.prefix())))
        .toList();
  }

  @Override
  public final Optional<Table> describe(TableName name) {
    return catalog
        .find(name)
        .map(
            table ->
                table.describe(
                    engine(),
                    table.columns().stream().map(this::field).toList(),
                    about(
                        table.name(),
                        rulesQuery(),
                        row -> new Table.Check(row.getString(1), row.getString(2)))));
  }

  private Field field(NativeColumn column) {
    Field field =
        column.field(
            writing.dialect().storage(column, ""),
            declared(column),
            column.generated() || column.identity());
    described.put(field, column);
    return field;
  }

  @Override
  public final Field textField(String name, int characters) {
    return ownField(name, sqlDialect().text(characters), characters, DataType.UNSIZED);
  }

  @Override
  public final Field numberField(String name) {
    return ownField(name, sqlDialect().number(), LONG_DIGITS, 0);
  }

  private Field ownField(String name, String declared, int size, int scale) {
    String type = declared.replaceFirst("\\(.*", "");
    return field(
        new NativeColumn(
            name,
            type,
            declared,
            size,
            scale,
            DataType.UNSIZED,
            "",
            "",
            false,
            false,
            false,
            false));
  }

  @Override
  public final Optional<String> obstacle(TableName table) {
    return catalog.find(table).map(TargetTable::obstacle);
  }

  @Override
  public final Optional<String> viewText(TableName view) {
    return about(view, viewQuery(), row -> String.valueOf(row.getString(1))).stream().findFirst();
  }

  /** Such as a FEDERATED table, or a synonym. It may end the transaction. */
  @Override
  public final boolean hidesChanges(TableName source) {
    if (catalog.exists(source)) {
      return obstacle(source).isPresent();
    }
    return viewText(source).isEmpty()
        && !source.name().equalsIgnoreCase("dual")
        && (canRead(sqlDialect().quote(source)) || canRead(sqlDialect().quote(source.name())));
  }

  private boolean canRead(String source) {
    return runs("select 1 from " + source + " where 1 = 0");
  }

  /** Their bodies are not read. */
  @Override
  public List<Routine> routines(@Nullable String schema, String name) {
    return call(
        open -> {
          List<Routine> found = new ArrayList<>();
          try (ResultSet row = open.getMetaData().getFunctions(null, null, name)) {
            while (row.next()) {
              String owner = String.valueOf(row.getString("FUNCTION_SCHEM"));
              if (!owner.toLowerCase(Locale.ROOT).endsWith("sys")) {
                found.add(new Routine(new TableName(owner, name), null));
              }
            }
          }
          return found;
        });
  }

  protected final <T> List<T> about(TableName table, String query, Sql.RowMapper<T> mapper) {
    return writing.session().lookUp(query, mapper, table.schema(), table.name());
  }

  @Override
  public final void create(TableName table, String definition) {
    OwnTableDialect own = writing.dialect().ownTables();
    if (table.schema().equals(own.schema())) {
      createOwnSchema();
    }
    update(
        "create table %s (%s)%s".formatted(sqlDialect().quote(table), definition, own.options()));
    commit();
  }

  private void createOwnSchema() {
    OwnTableDialect own = writing.dialect().ownTables();
    try {
      writing.dialect().ddl().createSchema(writing, own.schema());
    } catch (Rejection refused) {
      throw new Fault(
          Code.DATABASE_ERROR,
          Fault.sentence(
              "Schema " + own.schema() + " could not be created: " + refused.getMessage()),
          "Create it for the login, then try again.");
    }
  }

  @Override
  public final String createWork(String name, List<Field> fields, List<String> joinedBy) {
    String table = clearFor(name);
    update(
        "create %s %s (%s)%s"
            .formatted(
                workKind(),
                table,
                sqlDialect().define(fields),
                writing.dialect().ownTables().options()));
    if (!joinedBy.isEmpty()) {
      update(sqlDialect().index("strait_" + name, table, joinedBy));
    }
    commit();
    return table;
  }

  @Override
  public final String createWorkLike(String name, String what, String from) {
    String table = clearFor(name);
    update(createAs(table, what, from));
    commit();
    return table;
  }

  /** A session that was killed has left its own. */
  private String clearFor(String name) {
    TableName table = own(name);
    createOwnSchema();
    work.add(table);
    drop(table);
    return sqlDialect().quote(table);
  }

  protected final void drop(TableName table) {
    if (catalog.exists(table)) {
      update("drop table " + sqlDialect().quote(table));
      commit();
    }
  }

  @Override
  public final void emptyWork() {
    work.forEach(table -> update("delete from " + sqlDialect().quote(table)));
  }

  @Override
  public final long receive(String table, List<Field> fields, TextRows rows) {
    String engine = rows.engine();
    List<Storage> storages =
        fields.stream()
            .map(field -> writing.dialect().storage(requireNonNull(described.get(field)), engine))
            .toList();
    BatchedInsert insert = new BatchedInsert(this, table, fields, storages, rows);
    rows.forEach(insert::add);
    return insert.finish();
  }

  @Override
  public final TextRows rowsOf(String query) {
    return new QueryRows(this, query);
  }

  @Override
  public void close() {
    try {
      rollback();
      work.forEach(this::drop);
    } catch (Fault fault) {
      LoggerFactory.getLogger(JdbcWarehouse.class)
          .debug("The next session drops the work tables", fault);
    } finally {
      super.close();
    }
  }
}
