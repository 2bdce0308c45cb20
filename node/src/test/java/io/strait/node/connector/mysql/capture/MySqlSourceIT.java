package io.strait.node.connector.mysql.capture;

import io.strait.node.spi.capture.SourceContract;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

class MySqlSourceIT extends SourceContract {
  private final TestMariaDb.Database database = TestMariaDb.shared().newDatabase();

  @TempDir Path folder;
  private Journal journal;

  @AfterEach
  void dropDatabase() {
    unregister();
    journal.close();
    database.close();
  }

  @Override
  protected SourceDatabase connect() throws SQLException {
    journal = Journal.open(new SqliteJournal(folder.resolve("journal.db")));
    return new MySqlSourceDatabase(
        new Access(new Endpoint(database.sourceUrl(), null, null), OWNER, new Scope()), journal);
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
