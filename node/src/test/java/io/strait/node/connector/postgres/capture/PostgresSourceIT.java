package io.strait.node.connector.postgres.capture;

import io.strait.node.spi.capture.SourceContract;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.change.TableName;
import org.junit.jupiter.api.AfterEach;

class PostgresSourceIT extends SourceContract {
  private final TestDatabase database = TestPostgres.shared().newDatabase();

  @AfterEach
  void dropDatabase() {
    unregister();
    database.close();
  }

  @Override
  protected SourceDatabase connect() {
    return new PostgresSourceDatabase(
        new Access(new Endpoint(database.url(), null, null), OWNER, new Scope()));
  }

  @Override
  protected TableName createTable(String name) {
    database.execute("create table " + name + " (id text primary key)");
    return new TableName("public", name);
  }

  @Override
  protected void insert(TableName table, String... ids) {
    database.execute(insertStatement(table, ids));
  }
}
