package io.strait.node.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.database.Owner;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.store.RunStore.Counts;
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
        insert into a select seq, seq div 2, 0 from seq_1_to_10000; insert into b select seq, 0, 0 from seq_1_to_5000""");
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
