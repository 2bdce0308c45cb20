package io.strait.node.warehouse.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.MappingParams;
import io.strait.config.params.ParamsParser;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.store.RunStore.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** FOLLOW, pass by pass, on the engines that run here. */
abstract class FollowContract extends BadRowsContract {
  static final String SHOP =
      """
      create table a (id int primary key, b int, v int); create table b (id int primary key, c int, v int);
      create table c (id int primary key, lo int, hi int)""";

  private static final String BY_KEYS = "only the affected keys, by [\\w, ]+\\.";

  /** Each gives id, k and v, and INFO's words about it end so. */
  private static final List<List<String>> QUERIES =
      List.of(
          List.of(
              "select a.id, b.v as k, c.lo as v from a join b on b.id = a.b join c on c.id = b.c and c.lo > 0",
              BY_KEYS),
          List.of(
              "select a.id, b.v k, c.lo v from a left join b on b.id = a.b and b.v > 1 left outer join c on (c.id = b.c) where c.hi is null or a.v > 2",
              BY_KEYS),
          List.of(
              "select a.id, count(c.id) as k, max(hi) as v from a left join c on a.v between lo and hi group by 1",
              BY_KEYS),
          List.of(
              "select coalesce(b.c, 0) as id, count(*) as k, sum(a.v) as v from a, b where a.b = b.id group by coalesce(b.c, 0) having count(*) > 1",
              BY_KEYS),
          List.of(
              "select x.id, (select max(v) from b where b.c = x.b) as k, y.v from a y right join a x on y.id = x.b where not exists (select 1 from c where c.id = x.v)",
              BY_KEYS),
          List.of("select id, b.c as k, a.v from a left join b using (id)", BY_KEYS),
          List.of(
              "select a.b as id, count(*) as k, min(w.v) as v from a join seen w on w.id = a.b group by a.b",
              "A change to 1 table \\(.*b\\) recomputes it in full\\."),
          List.of(
              "select a.id, b.v as k, c.lo as v from a left join b on b.id = a.b left join c on c.id = coalesce(b.c, 1)",
              "A change to 1 table \\(.*c\\) recomputes it in full\\."),
          List.of(
              "select id, rank() over (order by v) as k, v from a",
              "in full, because the query has OVER\\."));

  abstract String renameColumn(String table, String from, String to);

  /** Virtual, where the server has such columns. */
  String generatedKind() {
    return "virtual";
  }

  static String randomChange(Random random) {
    List<String> table =
        List.of(List.of("a", "b", "v"), List.of("b", "c", "v"), List.of("c", "lo", "hi"))
            .get(random.nextInt(3));
    Supplier<String> value =
        () -> random.nextInt(9) == 0 ? "null" : String.valueOf(random.nextInt(6));
    int id = random.nextInt(7);
    String gone = "delete from %s where id = %d".formatted(table.get(0), id);
    return switch (random.nextInt(7)) {
      case 0 -> gone;
      case 1 ->
          gone
              + "; update %s set id = %d where id = %d"
                  .formatted(table.get(0), id, random.nextInt(7));
      case 2, 3 ->
          "update %s set %s = %s where id in (%d, %d)"
              .formatted(
                  table.get(0),
                  table.get(1 + random.nextInt(2)),
                  value.get(),
                  id,
                  random.nextInt(7));
      default ->
          gone
              + "; insert into %s values (%d, %s, %s)"
                  .formatted(table.get(0), id, value.get(), value.get());
    };
  }

  MappingSession session(String name, String file) {
    Owner owner = new Owner("test", name, 1);
    Warehouse db = open(owner);
    MappingParams params =
        (MappingParams)
            ParamsParser.parse(
                name + ".prm",
                "MAPPING "
                    + name
                    + "\nUSERIDALIAS dw\nFOLLOW rep\nTARGET "
                    + schema()
                    + "."
                    + file);
    return new MappingSession(owner, db, db, Binding.of(params, Map.of(), db, db));
  }

  @Test
  void eachPassEndsEqualToAFreshRunWhicheverTableChanges() {
    execute(SHOP + "; create view seen as select id, v from b");
    List<MappingSession> sessions = new ArrayList<>();
    List<Following> followers = new ArrayList<>();
    try {
      for (List<String> query : QUERIES) {
        String name = "t" + sessions.size();
        execute("create table " + name + " (id int primary key, k int, v int)");
        sessions.add(session(name, name + "\nQUERY " + query.get(0) + ";"));
        followers.add(new Following(sessions.get(sessions.size() - 1), "start", false));
        assertThat(followers.get(followers.size() - 1).description())
            .as(query.get(0))
            .matches(".*" + query.get(1));
      }
      long seed = Long.getLong("strait.seed", 1);
      Random random = new Random(seed);
      for (int round = 0; round < Integer.getInteger("strait.rounds", 20); round++) {
        String changes =
            Stream.generate(() -> randomChange(random))
                .limit(round == 0 ? 40 : 1 + random.nextInt(4))
                .collect(Collectors.joining("; "));
        execute(changes);
        for (int i = 0; i < QUERIES.size(); i++) {
          assertThat(followers.get(i).catchUp()).isPresent();
          Warehouse db = sessions.get(i).target();
          assertThat(rows(db, "select * from t" + i))
              .as("seed %d, %s, after %s", seed, QUERIES.get(i).get(0), changes)
              .isEqualTo(rows(db, QUERIES.get(i).get(0)));
        }
      }
    } finally {
      sessions.forEach(MappingSession::close);
    }
  }

  @Test
  void aPassTouchesOnlyAffectedKeysAndANewOwnerGoesOnFromTheNotes() {
    execute(
        SHOP
            + "; create table dim (id int primary key, v int, lo int, constraint known foreign key (lo) references c (id))");
    execute(
        "insert into a values (1, 1, null), (2, 2, null), (3, 2, 5); insert into b values (1, 0, 10), (2, 0, 20)");
    String file = "dim\nQUERY select a.id, b.v, a.v as lo from a join b on b.id = a.b;";
    try (MappingSession session = session("m", file)) {
      assertThat(new Following(session, "start", false).catchUp()).contains(new Counts(2, 0, 0, 1));
    }
    execute("update dim set v = -1 where id = 1; update b set v = 21 where id = 2");
    try (MappingSession session = session("m", file)) {
      Following following = new Following(session, "start", false);
      assertThat(following.catchUp()).contains(new Counts(0, 1, 0, 1));
      execute("insert into c (id) values (5)");
      assertThat(following.catchUp()).contains(new Counts(1, 0, 0, 0));
      assertThat(rows("select * from dim")).containsExactly("1|-1|null", "2|21|null", "3|21|5");
      assertThat(rejects("dim")).isEmpty();

      execute(renameColumn("a", "b", "other"));
      execute(
          "update a set other = 1; insert into a values (4, 1, null); delete from a where id = 3");
      assertThat(following.catchUp()).as("the writer goes on, and the plan is outdated").isEmpty();
    }
    mapper("TARGET dim\nQUERY select 1;", 1).remove();
    assertThat(
            rows(
                "select trigger_name from information_schema.triggers where trigger_schema = '"
                    + schema()
                    + "'"))
        .isEmpty();
  }

  @Test
  void followsDeletesWhereAndTheTablesThatItReads() {
    execute(
        SHOP
            + "; create table dim (id int primary key); insert into a values (1, 0, 0), (2, 0, 0), (3, 7, 0)");
    try (MappingSession session =
        session(
            "m",
            "dim\nDELETES WHERE (v < 0 or b in (select c.id from c))\nQUERY select id, b, v from a;")) {
      Following following = new Following(session, "start", false);
      following.catchUp();
      execute("update a set v = -1 where id = 1");
      assertThat(following.catchUp()).contains(new Counts(0, 0, 1, 0));
      execute("insert into c (id) values (7)");
      following.catchUp();
      assertThat(rows("select * from dim")).containsExactly("2");
    }
  }

  @Test
  void noChangeOfANotedColumnFailsAWriterOrGoesUnnoticed() {
    execute("create table dim (id int primary key)");
    for (String ddl :
        List.of(
            "drop column k, add column k text",
            "drop column k, add column k bigint generated always as (1) " + generatedKind(),
            "drop column k, add column k point")) {
      execute(
          "drop table if exists a, b; create table a (id int primary key, k int); create table b (k int)");
      try (MappingSession session =
          session("m", "dim\nQUERY select b.k as id from b join a on a.k = b.k;")) {
        Following following = new Following(session, ddl, false);
        following.catchUp();
        execute("alter table a " + ddl);
        String value =
            ddl.endsWith("text") ? "'word'" : ddl.endsWith("point") ? "point(1, 2)" : "default";
        execute("insert into a values (1, " + value + "); update a set id = 2; delete from a");
        assertThat(following.catchUp()).as(ddl).isEmpty();
      }
    }
  }

  @Test
  void followsAJoinByAGeneratedColumn() {
    execute(
        """
        create table a (id int primary key, v int, k int generated always as (v + 1) %s);
        create table b (k int primary key); create table dim (id int primary key); insert into b values (2)"""
            .formatted(generatedKind()));
    try (MappingSession session =
        session("m", "dim\nQUERY select b.k as id from b join a on a.k = b.k;")) {
      Following following = new Following(session, "start", false);
      following.catchUp();
      execute("insert into a (id, v) values (1, 1)");
      assertThat(following.catchUp()).contains(new Counts(1, 0, 0, 0));
    }
  }

  @Test
  void aTextThatIsTooLongIsRejectedUntilItIsFixed() {
    execute(
        "create table word (id int primary key, w varchar(20)); create table dim (id int primary key, w varchar(3)); insert into word values (1, 'one'), (2, 'three')");
    try (MappingSession session = session("m", "dim\nQUERY select id, w from word;")) {
      Following following = new Following(session, "start", false);
      assertThat(following.catchUp()).contains(new Counts(1, 0, 0, 1));
      execute("update word set w = case id when 1 then 'ones' else 'two' end");
      following.catchUp();
      assertThat(rows("select * from dim")).containsExactly("1|one", "2|two");
      assertThat(rows("select id, w, err_check from e$_dim")).containsExactly("1|ones|TOO LONG w");
    }
  }

  @Test
  void followedHistoryGetsAVersionFromEachPassEvenWithinOneSecond() {
    execute(
        SHOP
            + "; create table dim (id int, v smallint, valid_from %s not null, valid_to %1$s null, primary key (id, valid_from)); insert into a (id, v) values (1, 0)"
                .formatted(microseconds().replace('6', '0')));
    try (MappingSession session =
        session("m", "dim\nSTRATEGY HISTORY\nQUERY select id, v from a;")) {
      Following following = new Following(session, "start", false);
      assertThat(following.description()).matches(".*" + BY_KEYS);
      following.catchUp();
      for (String change : List.of("update a set v = 32768", "update a set v = 32767")) {
        execute(change);
        following.catchUp();
      }
      assertThat(rows("select v, case when valid_to > valid_from then 'closed' end from dim"))
          .containsExactly("0|closed", "32767|null");
      assertThat(rejects("dim")).isEmpty();
    }
  }

  @Test
  void noPassShowsHalfOfATransaction() throws Exception {
    execute(
        SHOP
            + "; create table dim (id int primary key, v int); insert into a (id, v) values (0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0)");
    AtomicBoolean done = new AtomicBoolean();
    try (MappingSession session = session("m", "dim\nQUERY select id, v from a;")) {
      Following following = new Following(session, "start", false);
      CompletableFuture<Void> transfers =
          CompletableFuture.runAsync(
              () -> {
                Random random = new Random(1);
                try (Warehouse db = open(Owner.admin("test"))) {
                  while (!done.get()) {
                    db.update("update a set v = v + 1 where id = " + random.nextInt(8));
                    db.update("update a set v = v - 1 where id = " + random.nextInt(8));
                    db.commit();
                    LockSupport.parkNanos(random.nextInt(20_000_000));
                  }
                }
              });
      try {
        for (int passes = 0; passes < 20 && !transfers.isDone(); ) {
          following.await();
          passes += following.catchUp().orElseThrow().equals(Counts.NONE) ? 0 : 1;
          assertThat(rows(session.target(), "select sum(v) from dim")).containsExactly("0");
        }
      } finally {
        done.set(true);
      }
      transfers.get();
    }
  }
}
