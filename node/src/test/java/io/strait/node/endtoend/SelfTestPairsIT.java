package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Selftest at its full size, between any two of the servers that the tests have. */
@EnabledIfSystemProperty(named = "strait.selftest.pairs", matches = ".+")
class SelfTestPairsIT {
  private static final List<String> ENGINES = List.of("postgresql", "mariadb", "mysql");

  /** The property is {@code all}, or a pattern for pairs such as {@code mysql-postgresql}. */
  static Stream<String> pairs() {
    String wanted = System.getProperty("strait.selftest.pairs");
    return ENGINES.stream()
        .flatMap(from -> ENGINES.stream().map(to -> from + "-" + to))
        .filter(pair -> wanted.equals("all") || pair.matches(wanted));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void passes(String pair, @TempDir Path folder) {
    String[] engines = pair.split("-", -1);
    SelfTestProcess test =
        new SelfTestProcess(folder, "--from", url(engines[0]), "--to", url(engines[1]));
    int status = test.awaitExit();
    System.out.println(test.report());
    assertThat(status).as(test.report()).isZero();
  }

  private static String url(String engine) {
    return engine.equals("postgresql")
        ? SelfTestProcess.urlOfOwner(TestPostgres.shared().newDatabase())
        : SelfTestProcess.urlOfLogin(
            engine.equals("mysql") ? TestMariaDb.sharedMySql() : TestMariaDb.shared());
  }
}
