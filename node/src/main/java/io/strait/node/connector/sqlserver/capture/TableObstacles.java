package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What keeps change data capture from carrying a table, or from carrying it exactly. */
final class TableObstacles {
  private static final Pattern NARROW =
      Pattern.compile("(?:char|varchar|text)\\b.* collate (\\w+)");

  private static final String SAME_CODE_PAGE =
      """
      select iif(collationproperty(?, 'CodePage') = collationproperty(
        cast(databasepropertyex(db_name(), 'Collation') as nvarchar(128)), 'CodePage'), 1, 0)""";

  private static final String KIND =
      """
      select case when t.is_memory_optimized = 1 then 'is memory-optimized'
        when t.temporal_type = 1 then 'holds the history of a temporal table'
        when exists (select 1 from sys.indexes i where i.object_id = t.object_id and i.type = 5)
          then 'has a clustered columnstore index'
        else '' end
      from sys.tables t where t.object_id = ?""";

  private final JdbcSession session;
  private final Map<String, Boolean> hasDatabasesCodePage = new HashMap<>();

  TableObstacles(JdbcSession session) {
    this.session = session;
  }

  List<String> of(CapturedTable table) {
    List<String> reasons = new ArrayList<>(table.obstacles());
    for (Column column : table.columns()) {
      Matcher narrow = NARROW.matcher(column.typeName());
      if (narrow.matches()
          && !hasDatabasesCodePage.computeIfAbsent(narrow.group(1), this::askCodePage)) {
        reasons.add(
            "CDC would damage the text of its column %s, whose collation %s has another code page than the database's (nvarchar has none)"
                .formatted(TableName.readable(column.name()), narrow.group(1)));
      }
    }
    // A table that has a capture instance shows that this release of the server takes it.
    if (table.via().isEmpty()) {
      session
          .call(open -> Sql.first(open, KIND, row -> row.getString(1), table.id()))
          .filter(kind -> !kind.isEmpty())
          .ifPresent(kind -> reasons.add("it " + kind + ", which CDC does not support"));
    }
    return reasons;
  }

  private boolean askCodePage(String collation) {
    return session.call(open -> Sql.holds(open, SAME_CODE_PAGE, collation));
  }
}
