package io.strait.node.connector.postgres.warehouse;

import static java.util.Objects.requireNonNullElse;

import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.jdbc.warehouse.QueryRows;
import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.TextRows;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.OwnSchema;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A mapping's session on PostgreSQL. Its work tables are temporary. */
public final class PostgresWarehouse extends Warehouse {
  private static final String OWN_SCHEMA = "strait";

  private static final String HIDES_CHANGES =
      """
      with recursive below (id) as (
        select to_regclass(?)::oid union select inhrelid from pg_inherits join below on inhparent = id)
      select true from pg_class join below on id = oid
      where relkind <> 'v' and not (relkind in ('r', 'p') and pg_has_role(relowner, 'usage'))""";

  /**
   * Of compiled functions and those of extensions, only one that gives rows is taken to read any,
   * as dblink does.
   */
  private static final String ROUTINES =
      """
      select nspname, case when legible then coalesce(pg_get_function_sqlbody(p.oid), prosrc) end
      from pg_proc p join pg_namespace n on n.oid = pronamespace join pg_language l on l.oid = prolang,
        lateral (select lanname in ('sql', 'plpgsql')
          and coalesce(proconfig::text, '') !~ 'search_path=') its (legible)
      where proname = ? and nspname not in ('pg_catalog', 'information_schema')
        and ? in (nspname::text, case when pg_function_is_visible(p.oid) then '' end)
        and (legible or provolatile <> 'i')
        and (proretset or (lanname not in ('c', 'internal') and not exists (
          select from pg_depend where classid = 'pg_proc'::regclass and objid = p.oid and deptype = 'e')))
      order by p.oid""";

  private final SqlDialect sqlDialect = new PostgresSqlDialect();

  public PostgresWarehouse(Access access) {
    super(new PostgresDatabase(access));
    try {
      // The user's SQL finds names as it does when the same login types it.
      update("reset search_path");
      autoCommit(false);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public SqlDialect sqlDialect() {
    return sqlDialect;
  }

  @Override
  public List<TableName> tables() {
    return list(
        """
        select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace
        where relkind in ('r', 'p') and nspname !~ '^pg_' and nspname not in ('information_schema', 'strait')""",
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public Optional<Table> describe(TableName table) {
    return call(open -> PostgresCatalog.written(open, table));
  }

  @Override
  public Optional<String> viewText(TableName view) {
    return text(
        "select pg_get_viewdef(oid) from pg_class where oid = to_regclass(?) and relkind = 'v'",
        Quote.table(view));
  }

  @Override
  public Optional<String> schemaOf(String table) {
    return text(
        "select nspname from pg_class c join pg_namespace n on n.oid = relnamespace where c.oid = to_regclass(?)",
        Quote.name(table));
  }

  private Optional<String> text(String query, String parameter) {
    return call(open -> Sql.first(open, query, row -> row.getString(1), parameter));
  }

  @Override
  public void create(TableName table, String definition) {
    if (table.schema().equals(OWN_SCHEMA)) {
      call(
          open -> {
            OwnSchema.create(open);
            return true;
          });
    }
    // Under a publication of all tables, one with no identity would take no delete.
    update(
        "create table %1$s (%2$s); alter table %1$s replica identity full"
            .formatted(Quote.table(table), definition));
    commit();
  }

  @Override
  public String createWork(String name, List<Field> fields, List<String> joinedBy) {
    return temporary(name, "(" + sqlDialect.define(fields) + ") on commit delete rows");
  }

  @Override
  public String createWorkLike(String name, String what, String from) {
    return temporary(
        name, "on commit delete rows as select %s from %s with no data".formatted(what, from));
  }

  private String temporary(String name, String definition) {
    update("create temporary table " + Quote.name(name) + " " + definition);
    commit();
    return "pg_temp." + Quote.name(name);
  }

  @Override
  public void emptyWork() {
    // The commit does.
  }

  @Override
  public void analyze(String table) {
    update("analyze " + table);
  }

  @Override
  public long receive(String table, List<Field> fields, TextRows rows) {
    return new CopyStream(this, table, fields).write(rows);
  }

  @Override
  public TextRows rowsOf(String query) {
    return new QueryRows(this, query);
  }

  @Override
  public boolean takesUnread(Warehouse source) {
    return source.engine().equals(engine());
  }

  @Override
  public long fill(String table, List<Field> fields, Warehouse source, String query) {
    return source != this
            && takesUnread(source)
            && !putsBytesIntoText(source.outputs(query), fields)
        ? new CopyStream(this, table, fields).pipe(source, query)
        : super.fill(table, fields, source, query);
  }

  @Override
  protected void release(Connection open, Savepoint savepoint) throws SQLException {
    open.releaseSavepoint(savepoint);
  }

  @Override
  public boolean givesSharedText() {
    return true;
  }

  @Override
  public Optional<DataType.Kind> kindOf(Output output) {
    return output.typeName().equalsIgnoreCase("bit")
        ? Optional.of(DataType.Kind.TEXT)
        : Optional.empty();
  }

  private static boolean putsBytesIntoText(List<Output> outputs, List<Field> fields) {
    return IntStream.range(0, fields.size())
        .anyMatch(
            i ->
                outputs.get(i).typeName().equals("bytea")
                    && PostgresSqlDialect.holdsText(fields.get(i)));
  }

  @Override
  public Triggers triggers(String prefix) {
    return new PostgresTriggers(this, prefix);
  }

  @Override
  public boolean hidesChanges(TableName source) {
    return call(open -> Sql.holds(open, HIDES_CHANGES, Quote.table(source)));
  }

  @Override
  public List<Routine> routines(@Nullable String schema, String name) {
    return call(
        open ->
            Sql.list(
                open,
                ROUTINES,
                row -> new Routine(new TableName(row.getString(1), name), row.getString(2)),
                name,
                requireNonNullElse(schema, "")));
  }
}
