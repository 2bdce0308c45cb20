package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.Capture;
import io.strait.node.connector.debezium.model.ModelRun;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The capture against the seeded model of a database. */
class OracleModelTest {
  @Test
  void randomTransactionsOfTwoInstancesArriveAsTheyCommitted(@TempDir Path folder)
      throws SQLException {
    ScriptedOracle server = new ScriptedOracle();
    try (Capture capture = new Capture(folder, "SHOP.*", server::dialect)) {
      LongSupplier needed = () -> Long.parseLong(capture.oldestLog("model").replaceAll(".* ", ""));
      ModelRun.check(new ModelOracle(server, needed), capture.source, "SHOP.*", 400);
    }
  }
}
