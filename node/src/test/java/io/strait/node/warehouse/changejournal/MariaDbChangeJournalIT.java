package io.strait.node.warehouse.changejournal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.spi.sql.ChangeJournalRegistry;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.testing.TestMariaDb;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MariaDbChangeJournalIT extends ChangeJournalContract {
  private final TestMariaDb.Database database = server().newDatabase();
  private final String url =
      database.urlWith(
          "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, TRIGGER, LOCK TABLES, CREATE VIEW ON "
              + database.name()
              + ".*",
          "SUPER ON *.*");

  TestMariaDb server() {
    return TestMariaDb.shared();
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Override
  String url() {
    return url;
  }

  @Override
  String schema() {
    return database.name();
  }

  @Override
  void execute(String statement) {
    database.execute(statement);
  }

  @Override
  List<String> rows(String query) {
    return database.rows(query);
  }

  @Override
  String own(String name) {
    return "strait_" + name;
  }

  @Override
  String dropTrigger(String name, String table) {
    return "drop trigger " + name;
  }

  @Override
  String retype(String column, String type) {
    return "modify " + column + " " + type;
  }

  @Test
  void refusesToGoOnWhenNoKeyLeadsToRowsWrittenSinceDdl() throws Exception {
    for (List<String> step :
        List.of(
            List.of("id int primary key", "rename column id to code", "1"),
            List.of("id int primary key", "modify id bigint", "5000000000"),
            List.of("id int primary key", "modify id decimal(9, 2)", "1.25"),
            List.of("n int", "rename column n to m", "1"),
            List.of("n int", "add m int", "1, 2"))) {
      execute("drop table if exists item; create table item (" + step.get(0) + ")");
      watch("item", "s");
      execute("alter table item " + step.get(1));
      execute("insert into item values (" + step.get(2) + ")");
      for (int tries = 0; tries < 2; tries++) {
        assertThatThrownBy(() -> next("s"), "%s", step).hasMessageContaining("may have missed");
      }
      journals.delete("j");
    }
  }

  @Test
  void replacesTheTriggersOfAnEarlierRelease() throws Exception {
    execute("create table item (id int primary key, spare int)");
    watch("item", "s");
    try (SqlDatabase session = open()) {
      ChangeJournalRegistry registry = new ChangeJournalRegistry(session);
      JournaledTable item = registry.tables().get(0);
      registry.save(item.with(JournaledTable.digest(session.columns(item.table()) + " [id] ")));
      session.execute("drop trigger " + item.trigger() + "_insert");
      session.execute(
          "create trigger %s_insert after insert on item for each row insert into %s (jrn_window, jrn_flag, jrn_date, id, spare) values (0, 'I', utc_timestamp(6), new.id, new.spare)"
              .formatted(item.trigger(), session.changeRecorder().entries(item)));
    }
    execute("insert into item values (1, 0)");
    on(ChangeJournal::extend);
    execute("alter table item drop spare; insert into item values (2)");
    next("s");
    assertThat(seen("s", "item", "id")).containsExactly("I|1", "I|2");
  }

  @Test
  void takesWindowsOfManyBatchesAndRefusesATableIntoWhichAKeyCascades() throws Exception {
    execute(
        "create table parent (id varchar(9) collate utf8mb4_general_ci primary key) charset utf8mb4");
    execute(
        "create table child (id varchar(9) collate utf8mb4_general_ci, foreign key (id) references parent (id) on delete cascade)");
    assertThatThrownBy(() -> watch("*", "s"))
        .hasMessageContaining("cascades, which fires no trigger");
    watch("parent", "s");
    execute(
        "insert into parent with recursive n (i) as (select 1 union all select i + 1 from n where i < 50) select concat('k', a.i, '-', b.i) from n a, n b");
    execute("update parent set id = 'K1-1' where id = 'k1-1'");
    next("s");
    assertThat(seen("s", "parent", "id")).hasSize(2500).endsWith("I|K1-1");
    next("s");
    assertThat(journals.describe()).anyMatch(line -> line.contains(": 0 row images held"));
  }
}
