package io.strait.node.spi.warehouse;

import java.util.List;

/**
 * A query on a database that only answers queries, with a session of its own. It runs in {@link
 * #forEach}.
 */
public interface PreparedQuery extends TextRows, AutoCloseable {
  List<Warehouse.Output> outputs();

  @Override
  void close();
}
