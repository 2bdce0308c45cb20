package io.strait.node.connector.mysql.capture;

import io.strait.node.spi.capture.SourceContract;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.TableName;

class MySqlSourceIT extends SourceContract {
  private final TestMariaDb.Database database = TestMariaDb.shared().newDatabase();

  @Override
  protected void dropDatabase() {
    database.close();
  }

  @Override
  protected String url() {
    return database.sourceUrl();
  }

  @Override
  protected TableName createTable(String name) {
    database.execute("create table " + name + " (id varchar(20) primary key)");
    return new TableName(database.name(), name);
  }

  @Override
  protected void insert(TableName table, String... ids) {
    database.execute(insertStatement(table, ids));
  }
}
