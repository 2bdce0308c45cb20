package io.strait.node.spi.apply;

import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;

/**
 * A {@link ChangeLog} that may put its records into tables of its own, which follow the source's.
 */
public interface TableKeeper {
  enum Keeps {
    /** There are no tables: each record carries its own columns. */
    RECORDS,
    HISTORY,
    CURRENT_ROWS
  }

  Keeps keeps();

  /**
   * The table is there from now on, with these columns.
   *
   * @param alterations how its columns came to be these, as far as that is known
   */
  void shape(TableName target, TableDefinition table, List<Alteration> alterations);
}
