package io.strait.node.warehouse.changejournal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.names.TablePatterns;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.run.Scope;
import io.strait.persistence.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a change journal does on every engine whose triggers really fire. */
abstract class ChangeJournalContract {
  private static final int ACCOUNTS = 6;

  final ChangeJournals journals = new ChangeJournals("db", this::open);

  abstract String url();

  abstract String schema();

  abstract void execute(String statement);

  abstract List<String> rows(String query);

  /** How SQL names one of Strait's own tables. */
  abstract String own(String name);

  abstract String dropTrigger(String name, String table);

  /** The clause of ALTER TABLE. */
  abstract String retype(String column, String type);

  final SqlDatabase open() {
    Endpoint endpoint = new Endpoint(url(), null, null);
    return Connectors.of(endpoint)
        .openDatabase(new Access(endpoint, Owner.admin("test"), new Scope()));
  }

  final void watch(String tables, String... subscribers) throws InterruptedException {
    journals.add("j", TablePatterns.parseList(schema() + "." + tables));
    on(journal -> Stream.of(subscribers).forEach(journal::subscribe));
  }

  final void on(Consumer<ChangeJournal> work) throws InterruptedException {
    journals.with(
        "j",
        journal -> {
          work.accept(journal);
          return true;
        });
  }

  /** Unlocks, extends and locks. */
  final void next(String subscriber) throws InterruptedException {
    on(
        journal -> {
          journal.unlock(subscriber);
          journal.extend();
          journal.lock(subscriber);
        });
  }

  final List<String> seen(String subscriber, String table, String columns) {
    return rows(
        "select jrn_flag, %s from %s where jrn_subscriber = '%s' order by jrn_id"
            .formatted(columns, own("jv_j_" + table), subscriber));
  }

  @Test
  void eachSubscriberHasItsOwnPositionAndALateCommitFallsIntoALaterWindow() throws Exception {
    execute("create table item (id int primary key, note varchar(9))");
    execute("create table tally (n int)");
    execute("insert into item values (1, 'before'), (2, 'before')");
    watch("*", "fast", "slow");
    assertThat(journals.await("j", "fast", Duration.ZERO)).isFalse();

    try (SqlDatabase late = open()) {
      late.connection().setAutoCommit(false);
      late.execute("insert into " + schema() + ".item values (9, 'late')");
      execute("update item set note = 'one' where id = 1");
      execute("update item set note = null where id = 1");
      execute("update item set id = 3 where id = 2");
      execute("insert into tally values (7), (7)");
      assertThat(journals.await("j", "fast", Duration.ZERO)).isTrue();
      next("fast");
      late.execute("delete from " + schema() + ".tally");
      late.connection().commit();
    }
    on(
        journal -> {
          journal.extend();
          journal.lock("fast");
        });
    assertThat(seen("fast", "item", "id, note"))
        .containsExactly("I|1|NULL", "D|2|before", "I|3|before");
    assertThat(seen("fast", "tally", "n")).containsExactly("I|7", "I|7");
    assertThat(seen("slow", "item", "id")).isEmpty();

    next("fast");
    assertThat(seen("fast", "item", "id, note")).containsExactly("I|9|late");
    assertThat(seen("fast", "tally", "n")).containsExactly("D|7", "D|7");
    next("fast");
    assertThat(journals.await("j", "fast", Duration.ZERO)).isFalse();
    assertThat(journals.describe()).anyMatch(line -> line.contains("item: 7 row images held"));

    next("slow");
    assertThat(seen("slow", "item", "id")).containsExactly("I|9", "I|1", "D|2", "I|3");
    next("slow");
    assertThat(journals.describe())
        .filteredOn(line -> line.contains("held"))
        .hasSize(2)
        .allMatch(line -> line.contains(": 0 row images"));

    on(journal -> Stream.of("fast", "slow").forEach(journal::unsubscribe));
    assertThat(triggers("item")).isEmpty();
    journals.delete("j");
    assertThat(journals.describe()).isEmpty();
  }

  @Test
  void aCopyMadeFromTheWindowsOnlyEverHoldsWholeTransactions() throws Exception {
    Map<String, Integer> copy = new TreeMap<>();
    for (String table : List.of("cash", "loan")) {
      execute("create table " + table + " (id int primary key, amount int)");
      IntStream.range(0, ACCOUNTS)
          .forEach(id -> execute("insert into " + table + " values (" + id + ", 0)"));
    }
    watch("*", "copy");
    ExecutorService threads = Executors.newCachedThreadPool();
    AtomicBoolean enough = new AtomicBoolean();
    List<Future<?>> writers =
        IntStream.range(0, 3)
            .<Future<?>>mapToObj(seed -> threads.submit(() -> transfer(new Random(seed), enough)))
            .toList();
    try {
      for (int round = 0; round < 8; round++) {
        if (round == 7) {
          enough.set(true);
          for (Future<?> writer : writers) {
            writer.get();
          }
        }
        next("copy");
        for (String table : List.of("cash", "loan")) {
          seen("copy", table, "id, amount").stream()
              .map(row -> row.split("\\|"))
              .forEach(row -> copy.put(table + row[1], Integer.valueOf(row[2])));
        }
        assertThat(copy.values().stream().mapToInt(amount -> amount).sum()).isZero();
      }
    } finally {
      enough.set(true);
      threads.shutdown();
    }
    assertThat(
            copy.entrySet().stream()
                .filter(each -> each.getValue() != 0)
                .map(each -> each.getKey() + "|" + each.getValue()))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            rows(
                "select concat('cash', id), amount from cash where amount <> 0 union all select concat('loan', id), amount from loan where amount <> 0"));
  }

  private void transfer(Random random, AtomicBoolean enough) {
    try (SqlDatabase database = open()) {
      String move = "update " + schema() + ".%s set amount = amount + ? where id = ?";
      while (!enough.get()) {
        int amount = 1 + random.nextInt(9);
        database.transact(
            open ->
                Sql.update(open, move.formatted("cash"), amount, random.nextInt(ACCOUNTS))
                    + Sql.update(open, move.formatted("loan"), -amount, random.nextInt(ACCOUNTS)));
      }
    }
  }

  @Test
  void followsColumnsAndRefusesToGoOnWithoutItsTriggers() throws Exception {
    execute("create table item (id int primary key, note varchar(3), spare int)");
    watch("item", "s");
    execute("insert into item values (1, 'old', 0)");
    for (String change :
        List.of("rename column note to label", "drop column spare", "add column more varchar(9)")) {
      execute("alter table item " + change);
      on(ChangeJournal::extend);
    }
    execute("insert into item values (2, 'new', 'more')");
    next("s");
    assertThat(seen("s", "item", "id, label, more"))
        .containsExactly("I|1|old|NULL", "I|2|new|more");

    triggers("item").forEach(trigger -> execute(dropTrigger(trigger, "item")));
    assertThatThrownBy(() -> next("s")).hasMessageContaining("may have missed changes");
    on(journal -> journal.removeTables(table -> true));
    next("s");
  }

  @Test
  void aSubscriberIsInTheViewsAsTypedAndIsFoundInAnyCase() throws Exception {
    execute("create table item (id int primary key)");
    watch("item", "OdiDemo", "ODIDEMO");
    execute("insert into item values (1)");
    assertThat(journals.await("j", "odidemo", Duration.ZERO)).isTrue();
    next("odidemo");
    assertThat(rows("select jrn_subscriber from " + own("jv_j_item"))).containsExactly("OdiDemo");
    on(journal -> assertThat(journal.shown("ODIDEMO").values()).containsExactly(1L));
    next("ODIDEMO");
    assertThat(seen("OdiDemo", "item", "id")).isEmpty();
    on(journal -> journal.unsubscribe("odiDEMO"));
    assertThat(triggers("item")).isEmpty();
  }

  @Test
  void writesBetweenDdlAndTheNextExtendSucceedAndArriveWhole() throws Exception {
    execute(
        "create table item (id int primary key, note varchar(3), price decimal(5, 1), spare int)");
    watch("item", "s");
    int id = 0;
    for (List<String> step :
        List.of(
            List.of("drop column spare", "'a', 1.5"),
            List.of("rename column note to label", "'b', 1.5"),
            List.of(retype("label", "varchar(9)"), "'longer', 1.5"),
            List.of(retype("price", "decimal(9, 3)"), "'c', 1.234"),
            List.of("add column more int", "'d', 1.5, 7"))) {
      execute("alter table item " + step.get(0));
      execute("delete from item");
      execute("insert into item values (%d, %s)".formatted(++id, step.get(1)));
      execute("update item set id = id + 100");
      assertThat(journals.await("j", "s", Duration.ZERO)).isTrue();
      next("s");
      assertThat(rows("select * from " + own("jv_j_item") + " where jrn_flag = 'I'"))
          .as(step.get(0))
          .singleElement()
          .asString()
          .endsWith("|" + rows("select * from item").get(0));
      assertThat(seen("s", "item", "id")).contains("D|" + id).hasSize(id == 1 ? 2 : 3);
    }
  }

  @Test
  void aTableWithNoKeyOutlastsADroppedColumn() throws Exception {
    execute("create table tally (n int, spare int)");
    watch("tally", "s");
    execute("alter table tally drop column spare");
    execute("insert into tally values (1)");
    execute("update tally set n = 2");
    next("s");
    assertThat(seen("s", "tally", "n")).containsExactly("I|1", "D|1", "I|2");
  }

  private List<String> triggers(String table) {
    return rows(
        "select distinct trigger_name from information_schema.triggers where event_object_schema = '%s' and event_object_table = '%s'"
            .formatted(schema(), table));
  }
}
