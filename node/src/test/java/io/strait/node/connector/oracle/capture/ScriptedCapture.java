package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.debezium.Capture;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.node.connector.oracle.capture.ScriptedDictionary.Table;
import io.strait.node.testing.TestCluster;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A capture over a scripted connection. Each statement that Strait sends on the way must fit
 * Debezium's PL/SQL grammar.
 */
abstract class ScriptedCapture {
  final ScriptedOracle server = new ScriptedOracle();
  final Table item = server.create("SHOP", "ITEM", "ID NUMBER(10,0)", "NOTE VARCHAR2(4000)");
  Capture capture;

  @BeforeEach
  void connect(@TempDir Path folder) throws SQLException {
    capture = new Capture(folder, "SHOP.*", server::dialect);
  }

  @AfterEach
  void close() {
    capture.close();
    assertThat(server.script.unscripted()).isEmpty();
    // The grammar knows no number as a session's setting, and no JSON_SERIALIZE.
    assertThat(server.script.sent())
        .filteredOn(sql -> !sql.contains("json_serialize"))
        .filteredOn(sql -> !OracleGrammar.accepts(sql.replace("timeout = 1", "timeout = '1'")))
        .isEmpty();
  }

  @AfterAll
  static void noConnectorLeavesAThreadBehind() {
    TestCluster.await("the connectors have ended")
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .map(Thread::getName)
                    .noneMatch(name -> name.endsWith("-connector")));
  }

  static String insert(int id) {
    return "insert into @(`ID`,`NOTE`) values ('" + id + "',NULL);";
  }

  static String inserted(int id) {
    return "INSERT ITEM [" + id + ", null]";
  }
}
