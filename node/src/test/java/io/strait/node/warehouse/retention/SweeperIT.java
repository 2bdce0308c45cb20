package io.strait.node.warehouse.retention;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.ParamsParser;
import io.strait.config.params.ReplicatParams;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.OnH2;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.testing.TestMariaDb;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SweeperIT {
  private static void sweep(
      String schema,
      Supplier<SqlDatabase> database,
      Consumer<String> execute,
      Function<String, List<String>> column) {
    for (String table : List.of("history", "mirror")) {
      execute.accept("create table %s.%s (id int, changed date)".formatted(schema, table));
      for (String row : List.of("1, date '2001-01-01'", "2, current_date", "3, null")) {
        execute.accept("insert into %s.%s values (%s)".formatted(schema, table, row));
      }
    }
    String file =
        "REPLICAT r\nUSERIDALIAS t\nMAP a.b, TARGET @.history, INSERTALLRECORDS;\nMAP a.b, TARGET @.mirror;\nRETAIN @.*, 30 DAYS, BY changed";
    List<String> report = new ArrayList<>();
    new Sweeper(
            (ReplicatParams) ParamsParser.parse("r.prm", file.replace("@", schema)),
            database,
            tables -> tables,
            report::add)
        .sweep();
    assertThat(report).singleElement().asString().startsWith("RETAIN deleted 1 row");
    assertThat(column.apply("select id from " + schema + ".history"))
        .containsExactlyInAnyOrder("2", "3");
    assertThat(column.apply("select id from " + schema + ".mirror")).hasSize(3);
  }

  @Test
  void onMariaDb() {
    try (TestMariaDb.Database database = TestMariaDb.shared().newDatabase()) {
      Endpoint endpoint = new Endpoint(database.url(), null, null);
      Access access =
          new Access(endpoint, Owner.admin("test"), new io.strait.node.support.run.Scope());
      sweep(
          database.name(),
          () -> Connectors.of(endpoint).openDatabase(access),
          database::execute,
          database::rows);
    }
  }

  @Test
  void onH2sModes() {
    for (OnH2 engine : OnH2.values()) {
      OnH2.Database database = engine.create();
      sweep("shop", () -> database.open(0), database::execute, database::column);
      assertThat(database.ungrammatical()).isEmpty();
    }
  }
}
