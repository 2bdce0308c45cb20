package io.strait.node.replication.transform;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.List;

/** What holds for entries of every kind. */
public final class Entries {
  public static List<TableDefinition> tablesOf(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      return List.of(change.table());
    } else if (entry instanceof Entry.Ddl change) {
      return List.of(change.before(), change.table());
    } else if (entry instanceof Entry.Truncate truncate) {
      return truncate.tables();
    } else if (entry instanceof Entry.SchemaChange change && !Withheld.is(change)) {
      return List.of(change.table());
    }
    return List.of();
  }

  private Entries() {}
}
