package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.node.testing.TestMariaDb;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From PostgreSQL into tables that Strait creates on MariaDB, through the load and the stream. */
class ToMariaDbIT {
  @RegisterExtension final Ends ends = new Ends();
  private final TestMariaDb.Database target = TestMariaDb.shared().newDatabase();

  @AfterEach
  void dropTarget() {
    ends.run("stop @_*");
    target.close();
  }

  @Test
  void valuesKeysPartitionsAndSchemaChangesArriveUntilAValueCannot() {
    ends.source.execute(
        """
        create table item (id text primary key, flag boolean, amount numeric, price numeric(8,2) not null,
          ratio real, raw bytea, wall timestamp, instant timestamptz, tags int[], doc jsonb,
          twice numeric generated always as (price * 2) stored);
        create index on item (price);
        create index on item (doc);
        create table tally (mark text, n int);
        create table event (id int primary key) partition by range (id);
        create table event_low partition of event for values from (0) to (10);
        create table event_high partition of event for values from (10) to (20);
        create table old (id int primary key);
        insert into item values ('a', true, 1e-70, 1.5, 0.1, '\\x00ff', '2021-03-14 02:30', '2021-11-07 01:30-05', '{1,NULL}', '{"a": "🎈"}');
        insert into tally values ('a', 1), ('a', 1), ('A', 1), ('a ', 1);
        insert into event values (1), (11);
        insert into old values (1)""");
    String login =
        target.urlWith(
            "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES, TRIGGER ON "
                + target.name()
                + ".*");
    assertThat(ends.replicateBetween(ends.source.url(), login).succeeded())
        .contains("Created 4 tables", "Column amount of", "is text", "Column twice of");

    ends.backlog(
        """
        insert into item select key, flag, amount, price, ratio, raw, wall, instant, tags, doc from item, unnest('{A,"a "}'::text[]) key;
        delete from tally where ctid = (select min(ctid) from tally where mark = 'a');
        update tally set n = 2 where mark = 'A';
        update event set id = 12 where id = 1;
        truncate old""",
        """
        insert into old values (2);
        alter table old add note varchar(3) not null default 'x''y';
        insert into old values (3, 'new');
        alter table old rename to renamed;
        alter table renamed alter note type varchar(9), alter note drop not null;
        insert into renamed values (4, 'longer'), (5, null);
        create table fresh (id int primary key, note text);
        insert into fresh values (1, 'one')""");
    ends.catchUp();

    String values =
        "|1|0."
            + "0".repeat(69)
            + "1|1.50|0.1|00FF|2021-03-14 02:30:00.000000|2021-11-07 06:30:00.000000|{1,NULL}|{\"a\": \"🎈\"}";
    assertThat(
            target.rows(
                "select id, flag, amount, price, concat(ratio), hex(raw), concat(wall), concat(instant), tags, doc from item"))
        .containsExactlyInAnyOrder("a" + values, "A" + values, "a " + values);
    assertThat(target.rows("select * from tally")).containsExactlyInAnyOrder("a|1", "A|2", "a |1");
    assertThat(target.rows("select * from event")).containsExactly("11", "12");
    assertThat(target.rows("select * from renamed"))
        .containsExactly("2|x'y", "3|new", "4|longer", "5|NULL");
    assertThat(target.rows("select * from fresh")).containsExactly("1|one");
    assertThat(target.rows("show index from item where key_name = 'item_price_idx'")).hasSize(1);

    ends.source.execute(
        "alter table fresh alter note type int using length(note); insert into fresh values (2, 7)");
    ends.catchUp();
    await()
        .untilAsserted(
            () -> assertThat(target.rows("select * from fresh")).containsExactly("1|3", "2|7"));

    ends.source.execute("update item set wall = 'infinity' where id = 'A'");
    assertThat(ends.abendOf(ends.replicat))
        .contains("VALUE_DOES_NOT_FIT", "(id)=(A)", "column wall of " + target.name() + ".item");
  }
}
