package io.strait.node.connector.sqlserver.warehouse;

import static java.util.stream.Collectors.joining;

import java.util.List;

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

  private static String literal(String text) {
    return "N'" + text.replace("'", "''") + "'";
  }

  private SqlServerTriggerGuard() {}
}
