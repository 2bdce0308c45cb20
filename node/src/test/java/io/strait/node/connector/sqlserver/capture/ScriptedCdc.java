package io.strait.node.connector.sqlserver.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.debezium.Capture;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A capture of a scripted server, which must have had an answer to every statement. */
abstract class ScriptedCdc {
  final ScriptedSqlServer server = new ScriptedSqlServer();
  Capture capture;

  @AfterEach
  void close() {
    capture.close();
    assertThat(server.script.unscripted()).isEmpty();
  }

  @BeforeEach
  void connect(@TempDir Path folder) throws SQLException {
    capture = new Capture(folder, "dbo.*", server::dialect);
  }
}
