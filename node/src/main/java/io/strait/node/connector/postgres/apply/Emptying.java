package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Empties tables in a session's open transaction. */
final class Emptying {
  private final PostgresWriteSession writing;

  Emptying(PostgresWriteSession writing) {
    this.writing = writing;
  }

  static boolean isEmpty(Connection open, TableName table) throws SQLException {
    String only = TargetTable.isPartitioned(open, table) ? "" : "only ";
    return !Sql.holds(open, "select true from " + only + Quote.table(table) + " limit 1");
  }

  /** Unlike TRUNCATE, it leaves the rows to readers with older snapshots. */
  void deleteAll(List<TableName> tables) {
    List<String> deleted = new ArrayList<>();
    for (TableName name : tables) {
      TargetTable table = writing.table(name);
      deleted.add(table.only());
      writing.deferChecksOf(table);
    }
    delete(deleted);
  }

  /** TRUNCATE is refused for a table that another refers to, and for one with checks waiting. */
  void empty(List<TableName> tables) {
    List<String> truncated = new ArrayList<>();
    List<String> deleted = new ArrayList<>();
    for (TableName name : tables) {
      TargetTable table = writing.table(name);
      (table.reactions().referenced() || writing.defersChecks(table) ? deleted : truncated)
          .add(table.only());
    }
    if (!truncated.isEmpty()) {
      writing.execute("truncate " + String.join(", ", truncated));
    }
    delete(deleted);
  }

  private void delete(List<String> deleted) {
    if (!deleted.isEmpty()) {
      // One statement, so that foreign keys among them are checked only at its end.
      writing.execute(
          "with "
              + IntStream.range(0, deleted.size())
                  .mapToObj(i -> "emptied" + i + " as (delete from " + deleted.get(i) + ")")
                  .collect(joining(", "))
              + " select");
    }
  }
}
