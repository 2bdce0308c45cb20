package io.strait.node.spi.apply;

import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;

/** Takes each change once, in the source's order. The rows are in the source's encoding. */
public interface ChangeLog {
  /** What it makes of the changes. */
  enum Keeps {
    /** There are no tables: each record carries its own columns. */
    RECORDS,
    /** Tables with a row for each change. */
    HISTORY,
    CURRENT_ROWS
  }

  Keeps keeps();

  /**
   * Unless it keeps only records: the table is there from now on, with these columns.
   *
   * @param alterations how its columns came to be these, as far as that is known
   */
  void shape(TableName target, TableDefinition table, List<Alteration> alterations);

  void change(TableName target, Entry.RowChange change, Place place);

  void truncate(TableName target, TableDefinition table, Place place);
}
