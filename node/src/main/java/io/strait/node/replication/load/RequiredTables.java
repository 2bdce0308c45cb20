package io.strait.node.replication.load;

import io.strait.config.names.TablePattern;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.List;

/** A one-off task meets no table later, so one that it names and does not find is a mistake. */
public final class RequiredTables {
  public static void requireTables(Selection selection, List<List<TableName>> lineages) {
    for (TablePattern pattern : selection.included()) {
      if ((lineages.isEmpty() || !pattern.isWildcard())
          && lineages.stream().noneMatch(lineage -> Selection.matches(pattern, lineage))) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            "No table of the source matches TABLE " + pattern + ", or it is excluded.",
            "Check its spelling and the login, then run it again.");
      }
    }
  }

  private RequiredTables() {}
}
