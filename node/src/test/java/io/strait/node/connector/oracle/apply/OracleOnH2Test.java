package io.strait.node.connector.oracle.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.EnforcedKeysContract;
import io.strait.node.connector.jdbc.apply.Proxies;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.oracle.session.OracleVendor;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A smoke test on H2's Oracle mode, in which every statement must also pass Oracle's grammar. */
class OracleOnH2Test extends EnforcedKeysContract {
  private final OracleOnH2 h2 = new OracleOnH2();

  @AfterEach
  void allThatWasSentIsOraclesSql() {
    h2.execute("shutdown");
    assertThat(h2.notOracles()).isEmpty();
  }

  @Override
  protected Dialect.Kind kind() {
    return h2.kind();
  }

  @Override
  protected int seeds() {
    return 10;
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
    Set<String> sent = new HashSet<>();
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

    // The grammar has no ALTER SYSTEM at all.
    assertThat(sent)
        .hasSizeGreaterThan(15)
        .filteredOn(sql -> !OracleGrammar.accepts(sql))
        .containsExactly("alter system kill session '12,345,@1' immediate");
    assertThat(OracleGrammar.accepts("select 1 from dual limit 1")).isFalse();
  }
}
