package io.strait.node.connector.sqlserver.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.NewTable.NewColumn;
import io.strait.node.connector.jdbc.apply.NewTable.NewIndex;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL Server's DDL, which takes part in transactions. */
public class SqlServerDdl extends DdlDialect {
  private static final int INDEX_EXISTS = 1913;

  public SqlServerDdl(Vendor vendor, TypeTable types) {
    super(vendor, types);
  }

  /** Most databases ignore the case of names. */
  @Override
  public TableName compared(TableName table) {
    return new TableName(
        table.schema().toLowerCase(Locale.ROOT), table.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public boolean commitsByItself() {
    return false;
  }

  @Override
  public void createSchema(TargetSession writing, String schema) {
    writing.execute(
        "if schema_id("
            + textLiteral(schema)
            + ") is null exec("
            + textLiteral("create schema " + vendor.quote(schema))
            + ")");
  }

  /** No collation tells 'a' from 'a ', so each such column's length is a part of the key. */
  @Override
  protected List<String> define(NewIndex primaryKey) {
    List<String> parts = new ArrayList<>();
    List<String> key = new ArrayList<>(primaryKey.names());
    for (NewColumn column : primaryKey.columns()) {
      if (conflates(column)) {
        String length = TargetTable.OWN_COLUMNS + "length_" + (parts.size() + 1);
        parts.add(length + " as isnull(datalength(" + quoteNew(column.name()) + "), 0) persisted");
        key.add(length);
      }
    }
    parts.add("primary key " + listNew(key));
    return parts;
  }

  /** A unique index would refuse values that differ in trailing blanks, and a second NULL. */
  @Override
  protected List<String> addIndex(TableName table, NewIndex index) {
    if (index.tooLong()) {
      return List.of();
    }
    boolean unique =
        index.role() != Index.Role.PLAIN
            && index.columns().stream().noneMatch(SqlServerDdl::conflates);
    if (unique && index.role() == Index.Role.PRIMARY) {
      return List.of(
          "alter table " + vendor.quote(table) + " add primary key " + listNew(index.names()));
    }
    String filter =
        index.columns().stream()
            .filter(column -> unique && !column.notNull())
            .map(column -> quoteNew(column.name()) + " is not null")
            .collect(joining(" and "));
    return List.of(
        "create %sindex %s on %s %s%s"
            .formatted(
                unique ? "unique " : "",
                vendor.quote(index.index().name()),
                vendor.quote(table),
                listNew(index.names()),
                filter.isEmpty() ? "" : " where " + filter));
  }

  /** A type that was taken over from SQL Server itself has no size here, and compares as it did. */
  private static boolean conflates(NewColumn column) {
    return column.type().bytes() > 0 && SqlServerTypes.pads(column.type().sql());
  }

  @Override
  public List<String> dropIndex(TargetTable table, TargetTable.Index index) {
    return index.constraint()
        ? alter(table, "drop constraint " + vendor.quote(index.name()))
        : List.of("drop index " + vendor.quote(index.name()) + " on " + vendor.quote(table.name()));
  }

  @Override
  public boolean saysIndexExists(int errorNumber) {
    return errorNumber == INDEX_EXISTS;
  }

  @Override
  public List<String> addColumn(
      TargetTable table, NewColumn column, @Nullable String oldRows, @Nullable String after) {
    String add = "add " + define(column);
    return oldRows == null
        ? alter(table, add)
        : List.of(
            alter(table, add + " default " + oldRows + " with values").get(0),
            dropDefault(table, column.name()));
  }

  /** Neither a default nor an index goes with its column. */
  @Override
  public List<String> dropColumn(TargetTable table, NativeColumn column, boolean sameEngine) {
    return withoutDefault(table, column, super.dropColumn(table, column, false));
  }

  @Override
  public List<String> renameColumn(TargetTable table, NativeColumn column, String to) {
    return List.of(
        rename(vendor.quote(table.name()) + "." + vendor.quote(column.name()), to) + ", 'COLUMN'");
  }

  @Override
  public List<String> retype(TargetTable table, NativeColumn column, NewType type) {
    return withoutDefault(table, column, alterColumn(table, column, type.sql(), column.notNull()));
  }

  @Override
  public List<String> setNotNull(TargetTable table, NativeColumn column, boolean notNull) {
    String collation = column.collation().isEmpty() ? "" : " collate " + column.collation();
    return alterColumn(table, column, column.declared() + collation, notNull);
  }

  private List<String> alterColumn(
      TargetTable table, NativeColumn column, String type, boolean notNull) {
    return alter(
        table,
        "alter column "
            + vendor.quote(column.name())
            + " "
            + type
            + (notNull ? " not null" : " null"));
  }

  @Override
  public List<String> setDefault(
      TargetTable table, NativeColumn column, @Nullable String expression) {
    return withoutDefault(
        table,
        column,
        expression == null
            ? List.of()
            : alter(table, "add default " + expression + " for " + vendor.quote(column.name())));
  }

  private List<String> withoutDefault(TargetTable table, NativeColumn column, List<String> then) {
    return column.defaulted()
        ? Stream.concat(Stream.of(dropDefault(table, column.name())), then.stream()).toList()
        : then;
  }

  /** A default is a constraint, under a name that the server chose. */
  private String dropDefault(TargetTable table, String column) {
    return """
        declare @drop nvarchar(max) = (select %s + quotename(name) from sys.default_constraints \
        where parent_object_id = object_id(%s) and col_name(parent_object_id, parent_column_id) = %s); \
        if @drop is not null exec(@drop)"""
        .formatted(
            textLiteral(alter(table, "drop constraint ").get(0)),
            textLiteral(vendor.quote(table.name())),
            textLiteral(column));
  }

  @Override
  public List<String> renameTable(TableName from, TableName to) {
    List<String> statements = new ArrayList<>();
    if (!from.schema().equals(to.schema())) {
      statements.add(
          "alter schema " + vendor.quote(to.schema()) + " transfer " + vendor.quote(from));
    }
    if (!from.name().equals(to.name())) {
      statements.add(rename(vendor.quote(new TableName(to.schema(), from.name())), to.name()));
    }
    return statements;
  }

  private String rename(String object, String to) {
    return "exec sp_rename " + textLiteral(object) + ", " + textLiteral(to);
  }

  @Override
  public String now(NativeColumn column) {
    return "sysutcdatetime()";
  }

  @Override
  protected String bytesLiteral(String hex) {
    return "0x" + hex;
  }

  /** A backslash before a line break would take that break away. */
  @Override
  protected String textLiteral(String text) {
    return "N" + super.textLiteral(text).replaceAll("\\\\(\r?\n)", "\\\\\\\\$1$1");
  }

  @Override
  public String anyRow(String table) {
    return "select top 1 1 from " + table;
  }
}
