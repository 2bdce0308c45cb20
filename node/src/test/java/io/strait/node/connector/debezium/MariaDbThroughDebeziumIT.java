package io.strait.node.connector.debezium;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.Connector;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The adapter on the one real server that Debezium can read here. */
class MariaDbThroughDebeziumIT extends EndToEndContract {
  private final TestMariaDb.Database database = TestMariaDb.shared().newDatabase();

  @TempDir Path services;

  @BeforeEach
  void requireMariaDb() {
    assumeFalse(TestMariaDb.shared().isMySql(), "the connector is MariaDB's");
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Override
  protected String url() {
    return database.url();
  }

  @Override
  protected String emptySchema(JdbcSession source) {
    return database.name();
  }

  @Override
  protected void prepare(TestNode node) throws IOException {
    Files.writeString(
        Files.createDirectories(services.resolve("META-INF/services"))
            .resolve(Connector.class.getName()),
        MariaDbDebeziumConnector.class.getName());
    node.runWithTestClasses(services);
  }
}
