package io.strait.node.replication.extract;

import io.strait.node.spi.capture.SequenceReader;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds back a sequence whose column has a name that the log has yet to tell of. The source lists
 * its sequences with the names of now, and one of those may be a hidden column's later name.
 */
final class PrematureNames {
  private final Set<SequenceValue.Use> known = new HashSet<>();
  private final Map<Long, TableDefinition> met = new HashMap<>();
  private final Map<TableName, SequenceValue> held = new LinkedHashMap<>();
  private boolean knowsMore;

  /** The log has shown these names. */
  void meet(TableDefinition table) {
    if (!table.equals(met.put(table.sourceId(), table))) {
      table
          .lineage()
          .forEach(
              name ->
                  table
                      .columns()
                      .forEach(column -> know(new SequenceValue.Use(name, column.name()))));
    }
  }

  /** The log has been read past the moment of this listing. */
  void pass(List<SequenceReader.Listed> listing) {
    listing.forEach(sequence -> sequence.uses().forEach(this::know));
  }

  private void know(SequenceValue.Use use) {
    knowsMore |= known.add(use);
  }

  /** Those of these values, and of the ones held so far, that can be told. */
  List<SequenceValue> release(List<SequenceValue> values) {
    if (values.isEmpty() && !knowsMore) {
      return values;
    }
    knowsMore = false;
    values.forEach(value -> held.put(value.name(), value));
    List<SequenceValue> told =
        held.values().stream().filter(value -> known.containsAll(value.uses())).toList();
    told.forEach(value -> held.remove(value.name()));
    return told;
  }
}
