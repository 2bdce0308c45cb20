package io.strait.node.apply;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.List;

/** One thing to do to the target. */
sealed interface Step {
  record Change(TableWriter writer, Entry.RowChange change) implements Step {}

  record Truncate(List<TableName> tables) implements Step {}
}
