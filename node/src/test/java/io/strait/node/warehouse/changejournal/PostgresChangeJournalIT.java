package io.strait.node.warehouse.changejournal;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PostgresChangeJournalIT extends ChangeJournalContract {
  private final TestDatabase database = TestPostgres.shared().newDatabase();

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
    return "public";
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
    return "strait." + name;
  }

  @Override
  String dropTrigger(String name, String table) {
    return "drop trigger " + Quote.name(name) + " on " + table;
  }

  @Override
  String retype(String column, String type) {
    return "alter " + column + " type " + type;
  }

  @Test
  void anAttachedPartitionBringsItsRowsOnce() throws Exception {
    execute("create table sale (n int) partition by list (n); create table one as select 1 as n");
    watch("sale", "s");
    execute("alter table sale attach partition one for values in (1); insert into sale values (1)");
    next("s");
    assertThat(seen("s", "sale", "n")).containsExactly("I|1", "I|1");
  }

  @Test
  void aGeneratedColumnHasItsValue() throws Exception {
    boolean virtual = Integer.parseInt(rows("show server_version_num").get(0)) >= 180000;
    execute(
        "create table item (id int primary key, twice int generated always as (id * 2) %s)"
            .formatted(virtual ? "virtual" : "stored"));
    watch("item", "s");
    execute("insert into item values (4)");
    next("s");
    assertThat(seen("s", "item", "id, twice")).containsExactly("I|4|8");
  }

  @Test
  void valuesStayExactThroughPartitionsTruncatesAndAnyWritersSettings() throws Exception {
    execute(
        """
        create table odd (id int primary key, doc json, list int[], ratio float8, day date, code char(2), bits bit(3), t text, "it's ?%s" text)
          partition by range (id);
        create table low partition of odd for values from (0) to (10);
        create table high partition of odd for values from (10) to (20)""");
    watch("*", "s");
    execute(
        """
        alter table odd alter code type char(4);
        set local extra_float_digits = -5; set local session_replication_role = replica;
        insert into low values (1, 'null', '[2:3]={1,NULL}', 0.1::float8 + 0.2, '2020-02-01', 'abcd', '101', '', '$$'),
          (2, '{"a":  "\\u0000"}', null, 'NaN', null, null, null, null, null);
        update odd set id = 12 where id = 2""");
    next("s");
    String columns = "id, doc, list, ratio, day, code, bits, t, \"it's ?%s\"";
    assertThat(seen("s", "odd", columns))
        .filteredOn(row -> row.startsWith("I"))
        .containsExactlyElementsOf(rows("select 'I', " + columns + " from odd order by id"));
    execute("truncate odd");
    next("s");
    assertThat(seen("s", "odd", "id")).containsExactlyInAnyOrder("D|1", "D|12");
  }
}
