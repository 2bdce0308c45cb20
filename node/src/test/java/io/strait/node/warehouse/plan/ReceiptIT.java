package io.strait.node.warehouse.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.OnH2;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.store.RunStore.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A step is broken off at each point at which a node can die. */
class ReceiptIT {
  private static final Receipt.Turn FIRST = new Receipt.Turn("s", "r1/s", "r1", false);

  private final List<String> replaced = new ArrayList<>();
  private String url = "";

  private Counts step(long epoch, Receipt.Turn turn, String sql, boolean dies) {
    Endpoint endpoint = new Endpoint(url, null, null);
    Owner owner = new Owner("test", "p", epoch);
    try (SqlDatabase database =
        Connectors.of(endpoint).openDatabase(new Access(endpoint, owner, new Scope()))) {
      return new Receipt(
              database, owner, turn, (run, counts) -> replaced.add(run + " " + counts.inserted()))
          .once(
              open -> {
                Counts counts =
                    new BoundStatement(sql, database, Set.of("v"), Map.of("v", "it's \\ ?"))
                        .run(open);
                if (dies) {
                  open.abort(Runnable::run);
                }
                return counts;
              });
    }
  }

  private void check(String table, String commitsByItself, Function<String, List<String>> rows) {
    String insert = "insert into " + table + " values (:v)";
    assertThatThrownBy(() -> step(1, FIRST, insert, true)).isInstanceOf(Fault.class);
    assertThat(step(2, FIRST, insert, false).inserted()).isEqualTo(1);
    assertThat(step(3, FIRST, insert, false).inserted()).isEqualTo(1);
    assertThatThrownBy(() -> step(2, new Receipt.Turn("s", "r0/s", "r0", false), insert, false))
        .hasMessageContaining("has taken over");
    assertThat(rows.apply("select * from " + table)).containsExactly("it's \\ ?");

    assertThat(replaced).isEmpty();
    Receipt.Turn second = new Receipt.Turn("s", "r2/s", "r2", false);
    assertThatThrownBy(() -> step(4, second, commitsByItself, true)).isInstanceOf(Fault.class);
    for (Receipt.Turn unasked : List.of(second, new Receipt.Turn("s", "r2/s", "r3", false))) {
      assertThatThrownBy(() -> step(5, unasked, commitsByItself, false))
          .hasMessageContaining("may have taken effect");
    }
    assertThat(step(6, new Receipt.Turn("s", "r2/s", "r4", true), commitsByItself, false))
        .isEqualTo(Counts.NONE);
    assertThat(replaced).containsOnly("r1 1");
  }

  @Test
  void onPostgres() {
    try (TestDatabase database = TestPostgres.shared().newDatabase()) {
      url = database.url();
      database.execute("create table t (v text)");
      check("public.t", "vacuum public.t", database::rows);
    }
  }

  @Test
  void onH2sModes() {
    for (OnH2 engine : OnH2.values()) {
      OnH2.Database h2 = engine.create();
      h2.execute("create table shop.t (v varchar(9))");
      for (long epoch : List.of(1L, 2L)) {
        try (SqlDatabase database = h2.open(epoch)) {
          BoundStatement insert =
              new BoundStatement(
                  "insert into shop.t values (:v)", database, Set.of("v"), Map.of("v", "it's"));
          assertThat(
                  new Receipt(
                          database,
                          new Owner("test", "p", epoch),
                          FIRST,
                          (run, counts) -> replaced.add(run))
                      .once(insert::run)
                      .inserted())
              .isEqualTo(1);
        }
      }
      assertThat(h2.column("select v from shop.t")).containsExactly("it's");
      assertThat(h2.ungrammatical()).isEmpty();
    }
  }

  @Test
  void onMariaDb() {
    try (TestMariaDb.Database database = TestMariaDb.shared().newDatabase()) {
      url = database.url();
      database.execute("create table t (v text)");
      check("t", "create table if not exists u (n int)", database::rows);
    }
  }
}
