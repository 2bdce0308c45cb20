package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.ConnectorRecord.Kind;
import io.strait.node.connector.debezium.DebeziumTask;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The default of a column that was added as NOT NULL is not written into the rows that were there,
 * and CDC has NULL in its place. Which default that was, the catalog no longer says. So the value
 * is passed on as absent where a key finds the row, and stops the extract anywhere else.
 */
final class AddedDefaults {
  /** Stands for such a value, where the change cannot do without it. */
  private static final String NEEDED = UUID.randomUUID().toString();

  static ConnectorRecord marked(CapturedTable table, ConnectorRecord change) {
    ConnectorRecord marked = change;
    for (CapturedTable.Field field : table.fields()) {
      // A LOB's default is written into every row.
      if (field.notNull() && field.isLogged() && field.column().identifying()) {
        marked = marked(table, marked, field.name());
      }
    }
    return marked;
  }

  private static ConnectorRecord marked(
      CapturedTable table, ConnectorRecord change, String column) {
    boolean before = change.kind() != Kind.INSERT && change.before().get(column) == null;
    boolean after = change.kind() != Kind.DELETE && change.after().get(column) == null;
    if (!before && !after) {
      return change;
    }
    // An update that had set the column would have written it into the row.
    String mark =
        before && !table.key().isEmpty() && !table.key().contains(column)
            ? DebeziumTask.ABSENT
            : NEEDED;
    return new ConnectorRecord(
        change.kind(),
        change.offset(),
        change.source(),
        change.table(),
        before ? with(change.before(), column, mark) : change.before(),
        after ? with(change.after(), column, mark) : change.after(),
        null);
  }

  static void requireKnown(String plain) {
    if (plain.equals(NEEDED)) {
      throw new IllegalArgumentException(
          "the column is NOT NULL, but CDC has NULL in place of the default with which it was added. ALTER TABLE ... REBUILD writes that default into every row");
    }
  }

  private static Map<String, @Nullable String> with(
      Map<String, @Nullable String> image, String column, String value) {
    Map<String, @Nullable String> changed = new HashMap<>(image);
    changed.put(column, value);
    return changed;
  }

  private AddedDefaults() {}
}
