package io.strait.node.connector.mysql.capture.rows;

import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;

/** A value has no exact text. */
final class Inexact extends RuntimeException {
  Inexact(String why) {
    super(why, null, false, false);
  }

  /** The key is empty if it is not known. */
  Fault in(SourceTable table, int column, String key) {
    return new Fault(
        Code.VALUE_DOES_NOT_FIT,
        "Column "
            + TableName.readable(table.columns().get(column).name())
            + " of "
            + table.name()
            + " has "
            + getMessage()
            + (key.isEmpty() ? "" : ", in the row with the key " + key)
            + ".",
        "Correct the value on the source. If an extract has met it in the log, leave the table out until the extract has passed it, then load the table again.");
  }
}
