package io.strait.node.replication.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Stands in a trail for the changes of a table that no TABLE statement names. Only a replicat can
 * know whether that table used to be one of its own; the notice tells it no name and no column.
 */
public final class Withheld {
  private static final String ACTION = "withheld";
  private static final String LINEAGE = "lineage";

  static Entry notice(TableDefinition table) {
    TableDefinition nameless =
        new TableDefinition(
            new TableName("", ""),
            table.engine(),
            "",
            table.sourceId(),
            table.encoding(),
            List.of(),
            List.of(),
            List.of(),
            List.of());
    return new Entry.SchemaChange(nameless, ACTION, Map.of(LINEAGE, hash(table)));
  }

  public static boolean is(Entry.SchemaChange change) {
    return change.action().equals(ACTION);
  }

  /** Whether the table still had this name, and was a partition of the same tables. */
  public static boolean hasLineageOf(Entry.SchemaChange notice, TableDefinition table) {
    return hash(table).equals(notice.attributes().get(LINEAGE));
  }

  private static String hash(TableDefinition table) {
    return UUID.nameUUIDFromBytes(table.lineage().toString().getBytes(UTF_8)).toString();
  }

  private Withheld() {}
}
