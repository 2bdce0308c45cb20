package io.strait.node.spi.apply;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;

/** Takes each change once, in the source's order. The rows are in the source's encoding. */
public interface ChangeLog {
  void change(TableName target, Entry.RowChange change, Place place);

  void truncate(TableName target, TableDefinition table, Place place);
}
