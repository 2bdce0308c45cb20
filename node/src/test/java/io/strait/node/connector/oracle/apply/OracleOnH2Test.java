package io.strait.node.connector.oracle.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.EnforcedKeysContract;
import io.strait.node.connector.jdbc.apply.Proxies;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.table.Table;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.OracleJournal;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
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
                  case "getBoolean" -> false;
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

  @Test
  void ownTablesGetTheirSegmentsAtOnce() {
    claimed(1);

    assertThat(h2.sent())
        .filteredOn(sql -> sql.matches("(?s)create table \\S+STRAIT_.*"))
        .isNotEmpty()
        .allMatch(sql -> sql.endsWith(" segment creation immediate"));
  }

  @Test
  void onAmazonRdsASessionIsEndedByItsProcedure() throws SQLException {
    Script script = new Script(19);
    List<Object> ended = new ArrayList<>();
    script.always("session_privs|all_views", 0);
    script.always("'RDSADMIN'", 1);
    script.always("^select user", "APP");
    script.on(
        "rdsadmin_util.kill",
        (sql, given) -> {
          ended.addAll(given);
          return Script.Result.none();
        });

    new OracleVendor().end(script.connect(), "12,345,@1");

    assertThat(ended).containsExactly(12L, 345L);
    assertThat(script.sent()).allMatch(OracleGrammar::accepts);
    assertThatThrownBy(() -> new OracleJournal(null).beginMigration(script.connect()))
        .hasMessageContainingAll(
            "GRANT EXECUTE ON rdsadmin.rdsadmin_util TO \"APP\"",
            "grant_sys_object('V_$INSTANCE', 'APP', 'SELECT')");
  }

  @Test
  void aSequenceIsDrawnPastANearNumberAndRestartedAtAFarOne() throws SQLException {
    Script script = new Script(19);
    List<Object> moves = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    BigDecimal most = new BigDecimal("1e9");
    script.always("session_roles", 0);
    script.always("data_default");
    script.on(
        "from all_sequences",
        (sql, given) ->
            Script.Result.of(
                Stream.of(
                    new Object[] {"SHOP", "BILLS", most, 2, BigDecimal.ONE, most, 0, null, null},
                    new Object[] {
                      "SHOP", "ISEQ$$_7", most, 1, BigDecimal.ONE, most, 0, "ITEM", "ID"
                    })));
    script.always("nextval from dual", BigDecimal.valueOf(11));
    script.on(
        "^declare",
        (sql, given) -> {
          moves.addAll(given);
          return Script.Result.none();
        });
    Dialect dialect = new OracleDialect(new OracleVendor(), "APP", "AL32UTF8");
    List<SequenceValue> values =
        List.of(
            new SequenceValue(
                new TableName("shop", "item_id_seq"),
                List.of(new SequenceValue.Use(new TableName("shop", "item"), "id")),
                41,
                false,
                41),
            new SequenceValue(new TableName("shop", "bills"), List.of(), 9_000_001, true, 1),
            new SequenceValue(new TableName("shop", "bills"), List.of(), 5, true, 1),
            new SequenceValue(new TableName("shop", "missing"), List.of(), 5, true, 1));

    assertThat(dialect.follow(script.connect(), values, notes::add))
        .isEqualTo(values.subList(0, 3));
    assertThat(moves)
        .containsExactly(29L, "alter sequence \"SHOP\".\"BILLS\" restart start with 9000003");
    assertThat(script.sent()).allMatch(OracleGrammar::accepts);

    // The replicat's own transaction may hold the table that an identity's DDL needs.
    moves.clear();
    script.always("generation_type", "BY DEFAULT");
    script.on(
        "^declare",
        (sql, given) -> {
          if (given.get(0) instanceof String) {
            throw new SQLException("", "61000", 54);
          }
          moves.addAll(given);
          return Script.Result.none();
        });
    SequenceValue far =
        new SequenceValue(values.get(0).name(), values.get(0).uses(), 500_000, true, 1);
    assertThat(dialect.follow(script.connect(), List.of(far), notes::add)).isEmpty();
    assertThat(notes).isEmpty();
    assertThat(moves).containsExactly(100_000L);
    assertThat(script.sent())
        .anyMatch(sql -> sql.contains("generation_type"))
        .allMatch(OracleGrammar::accepts);

    script.on(
        "nextval from dual",
        (sql, given) -> {
          throw new SQLException("", "42000", 1031);
        });
    assertThat(dialect.follow(script.connect(), values.subList(1, 2), notes::add)).isEmpty();
    assertThat(notes).singleElement().asString().contains("BILLS", "ORA-01031");
  }

  @Test
  void anIdentityThatTakesNoValuesIsAlteredByACommandAndNamedByAReplicat() {
    TableDefinition table = table("numbered", true, ID);
    h2.execute(
        "create table contract.numbered (id number(10) generated always as identity primary key)");
    TargetSessions targets = claimed(1);
    assertThatThrownBy(() -> targets.applying().open(table, table.name(), null))
        .hasMessageContaining("modify (\"ID\" generated by default as identity)");

    assertThat(create(targets, Table.of(table)))
        .singleElement()
        .asString()
        .contains("now GENERATED BY DEFAULT");
    TableWriter writer = targets.applying().open(table, table.name(), null);
    writer.insert(List.of(Rows.text("41")));
    assertThat(writer.current(Rows.text("41"))).isPresent();
  }
}
