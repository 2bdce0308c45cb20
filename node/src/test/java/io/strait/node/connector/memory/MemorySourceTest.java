package io.strait.node.connector.memory;

import io.strait.node.spi.capture.SourceContract;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.stream.Stream;

class MemorySourceTest extends SourceContract {
  private final MemoryDatabase database = new MemoryDatabase("source", Link.DIRECT);

  @Override
  protected SourceDatabase connect() {
    return new MemorySource(
        database, new Access(new Endpoint("memory:source", null, null), OWNER, new Scope()));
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
