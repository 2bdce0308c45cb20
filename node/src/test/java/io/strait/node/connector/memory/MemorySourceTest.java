package io.strait.node.connector.memory;

import io.strait.node.spi.capture.SourceContract;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.stream.Stream;

class MemorySourceTest extends SourceContract {
  private final MemoryDatabase database = new MemoryDatabase("source", Link.DIRECT);

  @Override
  protected String url() {
    return MemoryConnector.serve(database);
  }

  @Override
  protected TableName createTable(String name) {
    TableName table = new TableName("contract", name);
    database.transact(transaction -> transaction.create(table, true, "id"));
    return table;
  }

  @Override
  protected void insert(TableName table, String... ids) {
    database.transact(
        transaction -> Stream.of(ids).forEach(id -> transaction.insert(table, List.of(id))));
  }
}
