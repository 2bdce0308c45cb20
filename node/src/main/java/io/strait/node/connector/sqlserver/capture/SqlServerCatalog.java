package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.TableCatalog;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How SQL Server describes its tables, and its types as a source. */
final class SqlServerCatalog {
  static final List<String> RULES =
      List.of(
          """
   select 'default', object_name(parent_object_id), col_name(parent_object_id, parent_column_id), definition
   from sys.default_constraints where schema_id = schema_id(?)""",
          """
   select 'formula', t.name, c.name, definition
   from sys.computed_columns c join sys.tables t on t.object_id = c.object_id
   where schema_id = schema_id(?) order by t.name, column_id""",
          """
   select 'check', object_name(parent_object_id), name, definition
   from sys.check_constraints where schema_id = schema_id(?) and is_disabled = 0""",
          """
   select 'index', t.name, i.name, '' from sys.indexes i join sys.tables t on t.object_id = i.object_id
   where schema_id = schema_id(?) and is_unique = 1 and has_filter = 1""",
          """
   select case type when 'V' then 'view' when 'TR' then 'trigger' when 'P' then 'procedure' else 'function' end,
          coalesce(object_name(nullif(parent_object_id, 0)), name), name, object_definition(object_id)
   from sys.objects where schema_id = schema_id(?) and is_ms_shipped = 0 and type in ('V', 'TR', 'P', 'FN', 'IF', 'TF')""");

  static final TableCatalog.Queries QUERIES =
      new TableCatalog.Queries(
          """
          select t.object_id, schema_name(t.schema_id), t.name,
            (select sum(p.rows) from sys.partitions p
             where p.object_id = t.object_id and p.index_id < 2)
          from sys.tables t where t.is_ms_shipped = 0 order by 2, 3""",
          """
          select t.name, c.name,
            type_name(iif(c.user_type_id < 256 or c.system_type_id = 240,
                          c.user_type_id, c.system_type_id)),
            c.max_length, c.precision, c.scale, c.collation_name, c.is_nullable, c.is_computed,
            case when c.is_column_set = 1 then 'column set'
                 when c.is_filestream = 1 then 'filestream'
                 when c.encryption_type is not null then 'encrypted' end
          from sys.tables t join sys.columns c on c.object_id = t.object_id
          where t.schema_id = schema_id(?) order by t.name, c.column_id""",
          SqlServerCatalog::field,
          """
          select t.name, i.name,
            case when i.is_primary_key = 1 then 'PRIMARY'
                 when i.is_unique = 1 then 'UNIQUE' else 'PLAIN' end,
            c.name
          from sys.tables t
            join sys.indexes i on i.object_id = t.object_id
            join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id
            join sys.columns c on c.object_id = k.object_id and c.column_id = k.column_id
          where t.schema_id = schema_id(?) and i.type in (1, 2) and i.has_filter = 0
            and i.is_disabled = 0 and i.is_hypothetical = 0 and k.key_ordinal > 0
          order by t.name, i.index_id, k.key_ordinal""",
          "select parent_object_id, referenced_object_id from sys.foreign_keys");

  private static final String IDENTITIES =
      """
      select object_schema_name(object_id), object_name(object_id), name,
        concat('identity(', cast(seed_value as numeric(38)), ',',
          cast(increment_value as numeric(38)), ')')
      from sys.identity_columns where objectproperty(object_id, 'IsUserTable') = 1""";

  private static final int MAX = -1;

  /** No column can become an identity later, so a target's must be created as one. */
  static List<Table> withIdentities(Connection open, List<Table> shapes) throws SQLException {
    Map<Map.Entry<TableName, String>, String> identities = new HashMap<>();
    Sql.list(
            open,
            IDENTITIES,
            row ->
                Map.entry(
                    Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                    row.getString(4)))
        .forEach(each -> identities.put(each.getKey(), each.getValue()));
    return shapes.stream()
        .map(
            shape ->
                shape.with(
                    shape.fields().stream()
                        .map(
                            field ->
                                new Table.Field(
                                    field.column(),
                                    field.notNull(),
                                    identities.getOrDefault(
                                        Map.entry(shape.name(), field.name()), "")))
                        .toList()))
        .toList();
  }

  private static CapturedTable.Field field(ResultSet row) throws SQLException {
    String name = row.getString(2);
    String base = row.getString(3);
    int bytes = row.getInt(4);
    int precision = row.getInt(5);
    int scale = row.getInt(6);
    String collation = row.getString(7);
    boolean notNull = !row.getBoolean(8);
    boolean computed = row.getBoolean(9);
    String special = row.getString(10);
    int length = bytes == MAX ? DataType.UNSIZED : base.startsWith("n") ? bytes / 2 : bytes;
    String sizes =
        switch (base) {
          case "decimal", "numeric" -> "(" + precision + "," + scale + ")";
          case "time", "datetime2", "datetimeoffset" -> "(" + scale + ")";
          case "char", "nchar", "varchar", "nvarchar", "binary", "varbinary" ->
              bytes == MAX ? "(max)" : "(" + length + ")";
          default -> "";
        };
    String typeName =
        base
            + sizes
            + (collation == null ? "" : " collate " + collation)
            + (special == null ? "" : " (" + special + ")");
    DataType type =
        special == null ? type(base, length, precision, scale) : DataType.of(Kind.OTHER);
    boolean large = bytes == MAX || base.matches("n?text|image");
    return CapturedTable.Field.of(name, typeName, type, large, notNull).unlogged(computed, false);
  }

  private static DataType type(String base, int length, int precision, int scale) {
    return switch (base) {
      case "bit" -> DataType.of(Kind.BOOLEAN);
      case "tinyint", "smallint" -> DataType.of(Kind.INT16);
      case "int" -> DataType.of(Kind.INT32);
      case "bigint" -> DataType.of(Kind.INT64);
      case "decimal", "numeric", "money", "smallmoney" ->
          new DataType(Kind.DECIMAL, precision, scale);
      case "real" -> DataType.of(Kind.FLOAT32);
      case "float" -> DataType.of(Kind.FLOAT64);
      case "char", "nchar" -> new DataType(Kind.CHAR, length, DataType.UNSIZED);
      case "varchar", "nvarchar" -> new DataType(Kind.TEXT, length, DataType.UNSIZED);
      case "text", "ntext", "xml" -> DataType.of(Kind.TEXT);
      case "binary", "varbinary", "timestamp", "hierarchyid" ->
          new DataType(Kind.BYTES, length, DataType.UNSIZED);

      case "image", "geography", "geometry" -> DataType.of(Kind.BYTES);
      case "date" -> DataType.of(Kind.DATE);
      case "time" -> new DataType(Kind.TIME, DataType.UNSIZED, scale);
      case "datetime", "datetime2", "smalldatetime" ->
          new DataType(Kind.TIMESTAMP, DataType.UNSIZED, scale);
      case "datetimeoffset" -> new DataType(Kind.INSTANT, DataType.UNSIZED, scale);
      case "uniqueidentifier" -> DataType.of(Kind.UUID);
      default -> DataType.of(Kind.OTHER);
    };
  }

  private SqlServerCatalog() {}
}
