package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.Warehouse.Output;
import java.util.List;

/**
 * Rows from where a mapping cannot run statements of its own: a file, or a database with a supplied
 * driver. They are read once.
 */
interface Input extends AutoCloseable {

  /** Named after the target's columns that they fill. */
  List<Output> outputs(Table target);

  void readInto(WorkTable flow, Binding binding);

  @Override
  void close();
}
