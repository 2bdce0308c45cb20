package io.strait.node.connector.debezium;

import static io.strait.node.testing.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import io.strait.node.testing.TestSessions;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/**
 * From a real source through the adapter and a real node into PostgreSQL, while the node is killed.
 */
public abstract class EndToEndContract {
  private static final int ACCOUNTS = 20;
  private static final int KILLS = 2;

  private final AtomicInteger transfers = new AtomicInteger();

  protected abstract String url();

  /** Makes an empty schema, and returns its name. */
  protected abstract String emptySchema(JdbcSession source);

  protected void prepare(TestNode node) throws IOException {}

  @Test
  protected void transactionsArriveWholeAndOnceThroughALoadKillsAndANewTable() throws IOException {
    Access access = new Access(new Endpoint(url(), null, null), Owner.admin("test"), new Scope());
    try (JdbcSession source = TestSessions.open(access);
        TestDatabase target = TestPostgres.shared().newDatabase();
        TestCluster cluster = TestCluster.builder().build()) {
      String schema = emptySchema(source);
      source.execute("create table " + schema + ".account (balance int, id int primary key)");
      source.execute("create table " + schema + ".ledger (amount int, note varchar(20))");
      for (int id = 0; id < ACCOUNTS; id++) {
        source.execute("insert into " + schema + ".account values (0, " + id + ")");
      }
      prepare(cluster.node(0));
      cluster.startAll();

      AtomicBoolean stop = new AtomicBoolean();
      CompletableFuture<Void> application =
          CompletableFuture.runAsync(() -> transfer(access, schema, stop));
      try {
        cluster.run(
            "replicate", "bank", "--from", url(), "--to", target.url(), "--tables", schema + ".*");
        for (int kill = 0; kill < KILLS; kill++) {
          awaitMoreTransfers(target);
          cluster.node(0).kill();
          cluster.startAll();
        }
        source.execute("create table " + schema + ".fresh (id int primary key)");
        source.execute("insert into " + schema + ".fresh values (1)");
        source.execute("update " + schema + ".fresh set id = 2");
        awaitMoreTransfers(target);
      } finally {
        stop.set(true);
      }
      application.join();

      await("the new table is loaded")
          .ignoreExceptions()
          .until(() -> rowsOf(target, "*", "fresh").equals(List.of("2")));
      cluster.run("wait bank_rep, timeout 100");
      for (String table : List.of("account", "ledger")) {
        List<String> rows =
            source.call(
                open ->
                    Sql.list(
                        open,
                        "select * from " + schema + "." + table,
                        row -> row.getString(1) + "|" + row.getString(2)));
        assertThat(rowsOf(target, "*", table).stream().sorted())
            .isEqualTo(rows.stream().sorted().toList());
      }
      assertThat(cluster.run("info bank_ext")).contains("oldest log needed");
      cluster.script("stop bank_*\ndelete bank_*");
    }
  }

  /** The ledger has no key, so a transaction that came twice would show. */
  private void transfer(Access access, String schema, AtomicBoolean stop) {
    Random random = new Random(1);
    String pay = "update " + schema + ".account set balance = balance + ? where id = ?";
    try (JdbcSession session = TestSessions.open(access)) {
      while (!stop.get()) {
        int amount = 1 + random.nextInt(9);
        int rows = transfers.get() % 200 == 100 ? 2 * DebeziumTask.BATCH : 1;
        Sql.Work<Integer> transfer =
            open -> {
              Sql.update(open, pay, -amount, random.nextInt(ACCOUNTS));
              for (int row = 0; row < rows; row++) {
                Sql.update(open, "insert into " + schema + ".ledger values (?, 'paid')", amount);
              }
              return Sql.update(open, pay, amount, random.nextInt(ACCOUNTS));
            };
        session.call(open -> Sql.inTransaction(open, transfer));
        transfers.incrementAndGet();
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    }
  }

  private static void awaitMoreTransfers(TestDatabase target) {
    List<String> before = rowsOf(target, "count(*)", "ledger");
    await("more transfers arrive")
        .until(
            () -> {
              assertThat(rowsOf(target, "sum(first)", "account")).containsExactly("0");
              return !rowsOf(target, "count(*)", "ledger").equals(before);
            });
  }

  /** The target spells names as the source does, so the first column goes by an alias. */
  private static List<String> rowsOf(TestDatabase target, String columns, String table) {
    String name =
        target
            .rows("select oid::regclass from pg_class where lower(relname) = '" + table + "'")
            .get(0);
    return target.rows("select " + columns + " from " + name + " as copy (first)");
  }
}
