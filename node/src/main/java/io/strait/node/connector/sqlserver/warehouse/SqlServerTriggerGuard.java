package io.strait.node.connector.sqlserver.warehouse;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.sql.SqlDatabase;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;

/**
 * Lets a trigger on SQL Server outlast DDL on the columns that it copies. An error in a trigger
 * dooms the writer's transaction even if it is caught, so the trigger asks the catalog first.
 */
public final class SqlServerTriggerGuard {
  /** Before the guarded statements. */
  public static final String PREPARE = "create table #strait_later (n int);";

  /**
   * A true condition for each guarded statement. One that names a table which does not exist yet is
   * compiled only when it is reached, so a column that is gone does not fail the whole trigger.
   */
  public static final String COMPILED_LATE = "not exists (select 1 from #strait_later)";

  /** A row version (189) is copied into a binary column (173). */
  private static final String COLUMNS =
      "select name, iif(system_type_id = 189, 173, system_type_id) as kind, max_length, precision, scale from sys.columns where object_id = ";

  /**
   * Entity Framework writes with OUTPUT and no INTO. It gets along with a trigger that is there.
   */
  private static final String UNPREPARED_FRAMEWORK =
      """
      select count(*) from sys.tables where name = '__EFMigrationsHistory' and not exists (
        select 1 from sys.triggers where parent_id = object_id(?) and is_disabled = 0)""";

  /** The condition that the trigger's table has these columns, with the types of the copy's. */
  public static String stillHas(List<String> columns, String quotedCopy) {
    return """
        (select count(*) from (%1$s object_id(%2$s) and name in (%3$s) intersect
          %1$s (select parent_id from sys.triggers where object_id = @@procid)) same) = %4$d"""
        .formatted(
            COLUMNS,
            literal(quotedCopy),
            columns.stream().map(SqlServerTriggerGuard::literal).collect(joining(", ")),
            columns.size());
  }

  /** Why the table's first trigger would make the application's writes fail with error 334. */
  static Optional<String> obstacle(SqlDatabase database, TableName table) {
    String quoted = database.quote(table);
    return database.call(open -> Sql.holds(open, UNPREPARED_FRAMEWORK, quoted))
        ? Optional.of(
            "the database is used by Entity Framework, whose writes fail on a table with a trigger unless its model has HasTrigger or UseSqlOutputClause(false). If it has, or does not write this table, say so with CREATE TRIGGER %s ON %s AFTER INSERT AS IF app_name() like 'strait %%' RETURN"
                .formatted(database.quote(table.name() + "_takes_triggers"), quoted))
        : Optional.empty();
  }

  private static String literal(String text) {
    return "N'" + text.replace("'", "''") + "'";
  }

  private SqlServerTriggerGuard() {}
}
