package io.strait.node.apply.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.apply.jdbc.Dialect;
import io.strait.node.apply.jdbc.EnforcedKeysContract;
import io.strait.node.apply.jdbc.H2Vendor;
import io.strait.node.apply.jdbc.Proxies;
import io.strait.node.jdbc.OracleVendor;
import io.strait.node.jdbc.Vendor;
import io.strait.node.problem.Code;
import io.strait.node.problem.Finding;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A smoke test on H2's Oracle mode, in which every statement must also pass Oracle's grammar. */
class OracleOnH2Test extends EnforcedKeysContract {
  private static final Dialect.Queries CATALOG =
      H2Vendor.queries(
          """
          when 'NUMERIC' then 'number' when 'CHARACTER' then 'char' when 'CHARACTER VARYING' then 'varchar2'
          when 'CHARACTER LARGE OBJECT' then 'clob' when 'BINARY VARYING' then 'raw'
          when 'BINARY LARGE OBJECT' then 'blob' when 'REAL' then 'binary_float'
          when 'DOUBLE PRECISION' then 'binary_double' when 'INTERVAL' then 'interval day to second'""",
          "AL32UTF8");

  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final H2Vendor h2 = new H2Vendor(new OracleVendor(), "MODE=Oracle", this::forH2);

  private String forH2(String sql) {
    if (!sql.contains("information_schema")) {
      sent.add(sql);
    }
    // H2 counts UTF-16 units where Oracle counts characters.
    return sql.replaceAll("^alter session .*", "select 1")
        .replace("varchar2(4 char)", "varchar2(8 char)")
        .replace("select rowid", "select _rowid_")
        .replace("rowid = ?", "_rowid_ = ?")
        .replace("sys_extract_utc(systimestamp)", "localtimestamp")
        .replaceAll(" (cascade constraints|drop index)$", "");
  }

  @AfterEach
  void allThatWasSentIsOraclesSql() {
    h2.execute("shutdown");
    assertThat(sent).isNotEmpty().allMatch(OracleGrammar::accepts);
  }

  @Override
  protected Dialect.Kind kind() {
    return new Dialect.Kind(
        h2,
        session ->
            new OracleDialect(h2, "PUBLIC", "AL32UTF8") {
              @Override
              public Queries queries() {
                return CATALOG;
              }

              @Override
              public Code classify(SQLException failure) {
                return H2Vendor.classify(failure);
              }
            });
  }

  @Override
  protected String url() {
    return "jdbc:h2:";
  }

  @Override
  protected void startAfresh() {
    h2.execute("create schema contract");
  }

  @Test
  void soIsWhatH2CannotRun() throws SQLException {
    ResultSet zeros =
        Proxies.of(
            ResultSet.class,
            new Proxies.Handler() {
              private int rows;

              @Override
              public Object call(java.lang.reflect.Method method, Object[] arguments) {
                return switch (method.getName()) {
                  case "next" -> rows++ % 2 == 0;
                  case "getString" -> "0";
                  case "getLong" -> 0L;
                  default -> null;
                };
              }
            });
    Proxies.Handler statement =
        (method, arguments) ->
            switch (method.getName()) {
              case "execute" -> sent.add((String) arguments[0]);
              case "executeQuery" -> zeros;
              case "executeUpdate" -> 0;
              default -> null;
            };
    Connection recording =
        Proxies.of(
            Connection.class,
            (method, arguments) -> {
              Stream.of(arguments).forEach(sql -> sent.add((String) sql));
              return method.getName().equals("getMetaData")
                  ? Proxies.of(DatabaseMetaData.class, (any, none) -> 19)
                  : Proxies.of(PreparedStatement.class, statement);
            });
    Vendor oracle = new OracleVendor();
    oracle.setUp(recording, owner(1));
    oracle.sessionsOf(recording, owner(1));
    oracle.end(recording, "12,345,@1");
    oracle.instance(recording);
    assertThat(new OracleDialect(oracle, "APP", "AL32UTF8").check(recording, Set.of("SHOP")))
        .extracting(Finding::fix)
        .allSatisfy(fix -> Stream.of(fix.split("; ")).forEach(sent::add))
        .hasSize(2);
    Dialect.Queries real = OracleDialect.QUERIES;
    sent.addAll(
        List.of(
            real.table(),
            real.alike(),
            real.columns(),
            real.indexes(),
            real.foreignKeys(),
            real.triggers()));

    assertThat(OracleGrammar.accepts("select 1 from dual limit 1")).isFalse();
  }
}
