package io.strait.node.warehouse.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.store.RunStore.Counts;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MariaDbMappingIT extends FollowContract {
  private final TestMariaDb.Database database = TestMariaDb.shared().newDatabase();

  @Override
  Warehouse open(Owner owner) {
    return PostgresMappingIT.open(database.url(), owner);
  }

  @Override
  String schema() {
    return database.name();
  }

  @Override
  String microseconds() {
    return "datetime(6)";
  }

  @Override
  void execute(String sql) {
    database.execute(sql);
  }

  @Override
  String renameColumn(String table, String from, String to) {
    return "alter table %s rename column %s to %s".formatted(table, from, to);
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Test
  void onePassReadsNoTableWhole() {
    execute(
        SHOP
            + """
        ; create index by_b on a (b); create table dim (id int primary key, v int, u int unique);
        insert into a with recursive n (i) as (select 0 union all select i + 1 from n where i < 99)
          select 100 * x.i + y.i + 1, (100 * x.i + y.i + 1) div 2, 0 from n x, n y;
        insert into b select id, 0, 0 from a where id <= 5000""");
    try (MappingSession session =
        session("m", "dim\nQUERY select a.id, b.v, -a.id as u from a left join b on b.id = a.b;")) {
      Following following = new Following(session, "start", false);
      following.catchUp();
      execute(
          "analyze table a, b, dim; update b set v = 1 where id = 7; delete from a where id = 99");
      session.target().update("flush status");
      assertThat(following.catchUp()).contains(new Counts(0, 2, 1, 0));
      assertThat(reads(session)).isLessThan(2000);
      execute("update b set v = 2");
      assertThat(following.catchUp()).contains(new Counts(0, 9998, 0, 0));
      assertThat(reads(session)).as("no join of all rows with all").isLessThan(2_000_000);
    }
  }

  private static long reads(MappingSession session) {
    return session
        .target()
        .list("show session status like 'Handler_read%'", row -> row.getLong(2))
        .stream()
        .mapToLong(count -> count)
        .sum();
  }

  @Test
  void mappingsThatBeginTogetherOnOneTableAllFollowIt() {
    execute(
        SHOP
            + "; create function of_b(n int) returns int reads sql data return (select v from b where id = n); insert into a values (1, 1, 0); insert into b values (1, 0, 0)");
    IntStream.range(0, 6)
        .mapToObj(
            n ->
                CompletableFuture.runAsync(
                    () -> {
                      execute("create table t" + n + " (id int primary key, v int)");
                      try (MappingSession session =
                          session("t" + n, "t" + n + "\nQUERY select id, of_b(b) as v from a;")) {
                        new Following(session, "first", false).catchUp();
                      }
                      try (MappingSession session =
                          session("t" + n, "t" + n + "\nQUERY select id, of_b(b) as v from a;")) {
                        assertThat(new Following(session, "second", false).catchUp()).isPresent();
                      }
                    },
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    execute("update b set v = 7");
    try (MappingSession session = session("t0", "t0\nQUERY select id, of_b(b) as v from a;")) {
      assertThat(new Following(session, "second", false).catchUp())
          .contains(new Counts(0, 1, 0, 0));
    }
  }

  @Test
  void anOpenTransactionDoesNotMakeOtherWritersWaitBehindAPass() throws Exception {
    execute(
        SHOP
            + "; create table dim (id int primary key, v int); insert into a values (1, 0, 0), (2, 0, 0)");
    try (MappingSession session = session("m", "dim\nQUERY select id, v from a;");
        Warehouse slow = open(Owner.admin("test"))) {
      Following following = new Following(session, "start", false);
      following.catchUp();
      execute("update a set v = 1 where id = 2");
      slow.update("update a set v = 2 where id = 1");
      CompletableFuture<?> pass = CompletableFuture.runAsync(following::catchUp);
      TestCluster.await("the pass waits")
          .until(
              () ->
                  !rows("select 1 from information_schema.processlist where db = database() and info like 'select id from %gate%'")
                      .isEmpty());
      execute("set innodb_lock_wait_timeout = 20; update a set v = 3 where id = 2");
      slow.commit();
      pass.get();
      following.catchUp();
      assertThat(rows("select * from dim")).containsExactly("1|2", "2|3");
    }
  }

  @Test
  void aCascadeIsFollowedThoughItFiresNoTrigger() {
    execute(
        """
        create table b (id int primary key); create table dim (id int primary key);
        create table a (id int primary key, b int, foreign key (b) references b (id) on delete cascade);
        insert into b values (1); insert into a values (1, 1)""");
    try (MappingSession session = session("m", "dim\nQUERY select id from a;")) {
      Following following = new Following(session, "start", false);
      following.catchUp();
      execute("delete from b");
      assertThat(following.catchUp()).contains(new Counts(0, 0, 1, 0));
    }
  }
}
