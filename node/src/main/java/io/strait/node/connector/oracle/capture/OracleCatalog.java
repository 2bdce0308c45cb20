package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.TableCatalog;
import io.strait.node.connector.oracle.session.DictionaryViews;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** How Oracle describes its tables, and its types as a source. */
final class OracleCatalog {
  /** One for each LONG column, since those cannot be in a union. */
  static final List<String> RULES =
      List.of(
          """
   select case virtual_column when 'YES' then 'formula' else 'default' end, table_name, column_name, data_default
   from all_tab_cols where owner = ? and default_length > 0 and hidden_column = 'NO' order by table_name, column_id""",
          """
   select 'check', table_name, constraint_name, search_condition
   from all_constraints where owner = ? and constraint_type = 'C' and status = 'ENABLED'""",
          "select 'view', view_name, view_name, text from all_views where owner = ?",
          "select 'comment', table_name, null, comments from all_tab_comments where owner = ? and comments is not null",
          "select 'comment', table_name, column_name, comments from all_col_comments where owner = ? and comments is not null",
          "select 'trigger', table_name, trigger_name, null from all_triggers where table_owner = ? and table_name is not null",
          """
   select 'index', table_name, index_name, null
   from all_indexes where table_owner = ? and uniqueness = 'UNIQUE' and index_type like 'FUNCTION%'""",
          """
   select lower(object_type), object_name, object_name, null from all_objects
   where owner = ? and object_type in ('FUNCTION', 'PROCEDURE', 'PACKAGE', 'MATERIALIZED VIEW', 'SYNONYM')""");

  static final int LONGEST_NAME = 30;

  private static final TableCatalog.Queries QUERIES =
      new TableCatalog.Queries(
          """
          select o.object_id, t.owner, t.table_name, t.num_rows
          from all_tables t
            join all_objects o
              on o.owner = t.owner and o.object_name = t.table_name and o.object_type = 'TABLE'
            join all_users u on u.username = t.owner
          where u.oracle_maintained = 'N' and t.temporary = 'N' and t.nested = 'NO'
            and t.secondary = 'N' and t.dropped = 'NO' and t.external = 'NO'
            and coalesce(t.iot_type, 'IOT') = 'IOT' and t.table_name not like 'MLOG$%'
          order by t.owner, t.table_name""",
          // Hidden columns too: redo that the dictionary no longer fits has only their numbers.
          """
          select table_name, column_name, data_type, data_precision, data_scale, char_length,
            char_used, data_length, nullable, virtual_column, user_generated
          from all_tab_cols where owner = ? order by table_name, internal_column_id""",
          OracleCatalog::field,
          """
          select i.table_name, i.index_name,
            case when k.constraint_type = 'P' then 'PRIMARY'
                 when k.constraint_type = 'U' or i.uniqueness = 'UNIQUE' then 'UNIQUE'
                 else 'PLAIN' end,
            c.column_name
          from all_indexes i
            join all_ind_columns c on c.index_owner = i.owner and c.index_name = i.index_name
            left join all_constraints k
              on k.owner = i.table_owner and k.table_name = i.table_name
              and k.index_name = i.index_name and k.status = 'ENABLED'
          where i.table_owner = ? and i.index_type in ('NORMAL', 'NORMAL/REV', 'IOT - TOP')
          order by i.table_name, i.index_name, c.column_position""",
          """
          select child.object_id, parent.object_id
          from all_constraints f
            join all_constraints k on k.owner = f.r_owner and k.constraint_name = f.r_constraint_name
            join all_objects child
              on child.owner = f.owner and child.object_name = f.table_name
              and child.object_type = 'TABLE'
            join all_objects parent
              on parent.owner = k.owner and parent.object_name = k.table_name
              and parent.object_type = 'TABLE'
          where f.constraint_type = 'R'""");

  private static final int UNSIZED = DataType.UNSIZED;

  /** Longer strings are stored as LOBs, and LogMiner does not quote them safely. */
  static final int LONGEST_STRING = 4000;

  private static final int MOST_BYTES_PER_CHARACTER = 4;

  private static final int LONGEST_RAW = 2000;
  private static final Pattern LARGE = Pattern.compile("n?clob|blob|long( raw)?|xmltype|json");

  static TableCatalog.Queries queries(DictionaryViews views) {
    return new TableCatalog.Queries(
        views.widest(QUERIES.tables()),
        views.widest(QUERIES.columns()),
        QUERIES.field(),
        views.widest(QUERIES.indexes()),
        views.widest(QUERIES.parents()));
  }

  private static CapturedTable.Field field(ResultSet row) throws SQLException {
    String base =
        String.valueOf(row.getString(3)).replaceAll("\\(\\d+\\)", "").toLowerCase(Locale.ROOT);
    int precision = sized(row, 4);
    int scale = sized(row, 5);
    int characters = row.getInt(6);
    int bytes = row.getInt(8);
    int size = base.equals("raw") ? bytes : base.contains("char") ? characters : precision;
    boolean extended = base.contains("char") && bytes > LONGEST_STRING;
    // An XMLTYPE column counts as virtual, over a hidden one that stores it.
    boolean virtual = "YES".equals(row.getString(10)) && !base.equals("xmltype");
    return field(
            row.getString(2),
            base,
            extended,
            size,
            scale,
            "B".equals(row.getString(7)) ? "byte" : "char",
            "N".equals(row.getString(9)))
        .unlogged(virtual, "NO".equals(row.getString(11)));
  }

  /** A column that a statement declares. Its length is taken as characters, which holds more. */
  static CapturedTable.Field field(ConnectorRecord.Parsed column, Predicate<String> isLongToday) {
    String base = DdlText.typeOf(column);
    boolean timestamp = base.startsWith("timestamp");
    boolean plainNumber = base.equals("number") && column.scale() == UNSIZED;
    boolean extended =
        base.contains("char")
            && (column.size() > LONGEST_STRING / (base.startsWith("n") ? 2 : 1)
                || (column.size() > LONGEST_STRING / MOST_BYTES_PER_CHARACTER
                    && isLongToday.test(column.name())));
    return field(
        column.name(),
        base,
        extended,
        timestamp || plainNumber ? UNSIZED : column.size(),
        timestamp ? column.size() : column.scale(),
        "char",
        column.notNull());
  }

  private static CapturedTable.Field field(
      String name,
      String base,
      boolean extended,
      int size,
      int scale,
      String unit,
      boolean notNull) {
    boolean large =
        extended || (base.equals("raw") && size > LONGEST_RAW) || LARGE.matcher(base).matches();
    int digits = base.equals("number") && size == UNSIZED && scale != UNSIZED ? 38 : size;
    String declared =
        switch (base) {
          case "number" -> scale == UNSIZED ? base : "number(" + digits + "," + scale + ")";
          case "char", "varchar2" -> base + "(" + size + " " + unit + ")";
          case "nchar", "nvarchar2", "raw", "float" -> base + "(" + size + ")";
          case "interval year to month" -> "interval year(" + size + ") to month";
          case "interval day to second" -> "interval day(" + size + ") to second(" + scale + ")";
          default -> base.replaceFirst("^timestamp", "timestamp(" + scale + ")");
        };
    return CapturedTable.Field.of(name, declared, type(base, digits, scale), large, notNull);
  }

  private static DataType type(String base, int size, int scale) {
    return switch (base) {
      case "number" -> new DataType(Kind.DECIMAL, size, scale);
      case "float" -> DataType.of(Kind.DECIMAL);
      case "binary_float" -> DataType.of(Kind.FLOAT32);
      case "binary_double" -> DataType.of(Kind.FLOAT64);
      case "char", "nchar" -> new DataType(Kind.CHAR, size, UNSIZED);
      case "varchar2", "nvarchar2" -> new DataType(Kind.TEXT, size, UNSIZED);
      case "clob", "nclob", "long", "xmltype" -> DataType.of(Kind.TEXT);
      case "json" -> DataType.of(Kind.JSON);
      case "raw" -> new DataType(Kind.BYTES, size, UNSIZED);
      case "blob", "long raw" -> DataType.of(Kind.BYTES);
      case "date" -> new DataType(Kind.TIMESTAMP, UNSIZED, 0);
      case "timestamp" -> new DataType(Kind.TIMESTAMP, UNSIZED, scale);
      case "timestamp with time zone", "timestamp with local time zone" ->
          new DataType(Kind.INSTANT, UNSIZED, scale);
      case "interval year to month" -> new DataType(Kind.INTERVAL, UNSIZED, 0);
      case "interval day to second" -> new DataType(Kind.INTERVAL, UNSIZED, scale);
      default -> DataType.of(Kind.OTHER);
    };
  }

  private static int sized(ResultSet row, int index) throws SQLException {
    int value = row.getInt(index);
    return row.wasNull() ? UNSIZED : value;
  }

  private OracleCatalog() {}
}
