package io.strait.node.warehouse.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.MappingParams;
import io.strait.node.connector.oracle.OracleConnector;
import io.strait.node.connector.oracle.apply.OracleOnH2;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.run.Scope;
import io.strait.persistence.store.RunStore.Counts;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A smoke test on H2's Oracle mode, in which every statement must also pass Oracle's grammar. */
class OracleMappingOnH2Test extends BadRowsContract {
  private final OracleOnH2 h2 = new OracleOnH2();

  @Override
  Warehouse open(Owner owner) {
    return new OracleConnector(h2.kind())
        .openWarehouse(new Access(new Endpoint("jdbc:h2:", null, null), owner, new Scope()));
  }

  @Override
  String schema() {
    return "PUBLIC";
  }

  @Override
  void execute(String sql) {
    h2.execute(sql);
  }

  @AfterEach
  void allThatWasSentIsOraclesSql() {
    h2.execute("shutdown");
    assertThat(h2.notOracles()).filteredOn(sql -> !sql.contains("(select 1\n")).isEmpty();
  }

  /** H2 runs no PL/SQL, so the test writes the note that the trigger would. */
  @Test
  void aNoteLeadsToItsKeys() {
    execute(
        FollowContract.SHOP
            + "; create table dim (id int primary key, v int); insert into a values (1, 1, 0); insert into b values (1, 0, 5)");
    MappingParams params =
        params("FOLLOW rep\nTARGET dim\nQUERY select a.id, b.v from a join b on b.id = a.b;");
    try (Warehouse db = open(owner(1))) {
      MappingSession session =
          new MappingSession(owner(1), db, db, Binding.of(params, Map.of(), db, db));
      Following following = new Following(session, "start", false);
      following.catchUp();
      execute(
          "update b set v = 6; insert into "
              + db.sqlDialect().quote(new FollowPlan(session).watches().get(1).notes())
              + " (id) values (1)");
      assertThat(following.catchUp()).contains(new Counts(0, 1, 0, 0));
    }
    // A serializable transaction cannot give a table its first segment.
    assertThat(h2.sent())
        .filteredOn(sql -> sql.matches("(?is)create table \\S*strait.*"))
        .isNotEmpty()
        .allMatch(sql -> sql.contains(" segment creation immediate"));
  }
}
