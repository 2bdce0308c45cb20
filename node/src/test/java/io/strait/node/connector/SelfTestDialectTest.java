package io.strait.node.connector;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.oracle.OracleConnector;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.node.connector.sqlserver.SqlServerConnector;
import io.strait.node.spi.selftest.SelfTestDialect;
import io.strait.node.spi.selftest.TypeSample;
import io.strait.node.spi.selftest.Workload;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be checked of selftest's SQL for the servers that the tests lack. */
class SelfTestDialectTest {
  private static final SelfTestDialect ORACLE =
      new SelfTestDialect(OracleConnector.class, "selftest.conf");
  private static final SelfTestDialect SQL_SERVER =
      new SelfTestDialect(SqlServerConnector.class, "selftest.conf");

  @Test
  void oraclesStatementsFitItsGrammar() {
    List<String> statements = new ArrayList<>(plainSql(ORACLE));
    Stream.of("settings", "schema", "columns", "scratches", "lock")
        .map(ORACLE::text)
        .forEach(statements::add);
    Stream.of("session", "needs.source", "create", "drop-table", "drop", "lob-pieces")
        .map(ORACLE::texts)
        .forEach(statements::addAll);
    for (TypeSample sample : ORACLE.types()) {
      statements.add("create table t (v " + sample.type() + " null)");
      statements.add(
          "insert into t values (" + String.join(", ", sample.valuesFor(any -> true)) + ")");
      statements.add(sample.when().isEmpty() ? "commit" : sample.when());
    }
    // The grammar lacks JSON_SERIALIZE with RETURNING CLOB.
    for (String type :
        List.of("binary_float", "date", "timestamp(6)", "timestamp(9) with time zone", "xmltype")) {
      statements.add("select " + ORACLE.reading("v", type) + " from t");
      assertThat(ORACLE.reading("v", type)).isNotEqualTo("v");
    }
    // The grammar knows no number as a session's setting.
    assertThat(statements)
        .map(sql -> filled(ORACLE, sql).replace("timeout = 60", "timeout = '60'"))
        .filteredOn(sql -> !OracleGrammar.accepts(sql))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Oracle", "MSSQLServer"})
  void theChecksRunOnH2(String mode) throws SQLException {
    SelfTestDialect dialect = mode.equals("Oracle") ? ORACLE : SQL_SERVER;
    try (Connection open = DriverManager.getConnection("jdbc:h2:mem:;MODE=" + mode)) {
      for (String statement : plainSql(dialect)) {
        Sql.execute(open, filled(dialect, statement));
      }
      assertThat(Sql.number(open, "select count(*) from selftest_1a2b3c_cutover_child"))
          .isEqualTo(1);
    }
    assertThat(dialect.types()).isNotEmpty();
    assertThat(dialect.conversions()).isNotEmpty();
  }

  /** LogMiner would skip it. */
  @Test
  void noTableHasANameOfMoreThanThirtyBytes() {
    assertThat(plainSql(ORACLE))
        .map(sql -> filled(ORACLE, sql))
        .noneMatch(sql -> sql.matches("(?s)create table \\w{31}.*"));
  }

  /**
   * Of all checks, in order, without the statements that must fail or that write a part of a LOB.
   */
  private static List<String> plainSql(SelfTestDialect dialect) {
    List<String> statements = new ArrayList<>(dialect.texts("counter.prepare"));
    statements.addAll(dialect.texts("counter.steps"));
    Stream.concat(dialect.texts("order").stream(), Stream.of("verify", "cutover"))
        .map(dialect::workload)
        .forEach(
            workload -> {
              statements.addAll(workload.prepare());
              workload.steps().stream()
                  .filter(step -> step.action() != Workload.Action.FAIL)
                  .map(Workload.Step::sql)
                  .forEach(statements::add);
            });
    // With no rollback, the row that was undone would be in the way of its successor.
    statements.removeIf(
        sql ->
            sql.isEmpty() || sql.contains("(11, 4,") || dialect.texts("lob-pieces").contains(sql));
    return statements;
  }

  private static String filled(SelfTestDialect dialect, String sql) {
    Map<String, String> words = new HashMap<>(dialect.words());
    words.putAll(
        Map.of(
            "t",
            "selftest_1a2b3c_",
            "prefix",
            "selftest_1a2b3c_",
            "scratch",
            "strait_selftest_1a2b3c_src",
            "table",
            "t",
            "rows",
            "100",
            "step",
            "1"));
    return Pattern.compile("\\{(\\w+)(:\\d+)?}")
        .matcher(sql)
        .replaceAll(
            word ->
                word.group(2) != null
                    ? "null"
                    : requireNonNull(words.get(word.group(1)), word.group()));
  }
}
