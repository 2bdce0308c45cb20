package io.strait.node.connector.postgres.capture;

import io.strait.node.spi.capture.SourceContract;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.change.TableName;

class PostgresSourceIT extends SourceContract {
  private final TestDatabase database = TestPostgres.shared().newDatabase();

  @Override
  protected void dropDatabase() {
    database.close();
  }

  @Override
  protected String url() {
    return database.url();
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
