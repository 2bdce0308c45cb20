package io.strait.node.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.testing.TestMariaDb;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MariaDbChangeJournalIT extends ChangeJournalContract {
  private final TestMariaDb.Database database = TestMariaDb.shared().newDatabase();

  @AfterEach
  void drop() {
    database.close();
  }

  @Override
  String url() {
    return database.url();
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
