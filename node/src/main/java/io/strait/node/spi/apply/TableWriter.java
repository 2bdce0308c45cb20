package io.strait.node.spi.apply;

import io.strait.node.spi.table.Cascade;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/**
 * Writes sets of rows of one source table into one target table. Rows are in the source's layout.
 * What the target refuses is thrown as a {@link Rejection}, after which the transaction is spoilt.
 */
public interface TableWriter {
  /**
   * An update of the row that {@code identity} finds. What {@code values} lacks stays as it is.
   *
   * @param moved whether a matching column changes
   */
  record Update(Row identity, Row values, boolean moved) {}

  TableName table();

  /** The source columns, in ascending order, by which a row is found. */
  int[] matchColumns();

  /** Whether those are a key. If not, any one of the rows that match will do. */
  boolean isKeyed();

  /** Whether triggers or constraints will run that must see each change, in the source's order. */
  boolean needsOrder();

  /** The writer for a change by which the source changed other rows without logging them. */
  default TableWriter cascading(List<Cascade> setOff) {
    return this;
  }

  void insert(List<Row> rows);

  /** The updates all lack the same columns and agree on {@code moved}. Returns how many hit. */
  int update(List<Update> updates);

  /** Returns how many rows were found. */
  int delete(List<Row> identities);

  /** The target's row, locked, in text form. A column that is not written is absent. */
  Optional<Row> current(Row identity);

  /** The columns and values that identify a row, for a message. */
  String describeKey(Row identity);

  /** After a rejection and a rollback: a column that cannot take its value from this row. */
  Optional<String> blame(Row values);
}
