package io.strait.node.endtoend;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Kinds of table and of change. Their columns are all of types that can travel in binary form. */
final class TableShapes {
  private static final String LONG =
      "(select string_agg(md5(n::text), '') from generate_series(1, 70) n)";

  /** Only a login that can keep triggers and cascades quiet can write these. */
  static final List<Scenario> WITH_REACTIONS =
      List.of(
          new Scenario(
              "cascades",
              """
              create table z_shelf (id int primary key);
              create table a_book (id int primary key, shelf int references z_shelf on delete cascade on update cascade)""",
              "insert into z_shelf values (1), (2); insert into a_book values (1, 1), (2, 2)",
              """
              insert into z_shelf values (3); insert into a_book values (3, 3);
              update z_shelf set id = 9 where id = 1; delete from z_shelf where id = 2"""),
          new Scenario(
              "triggers",
              """
              create table doc (id int primary key, edits int); create table history (id int);
              create function edited() returns trigger language plpgsql as
                'begin new.edits = new.edits + 1; insert into triggers.history values (new.id); return new; end';
              create trigger edited before insert or update on doc for each row execute function edited();
              create rule gone as on delete to doc do also insert into history values (-old.id)""",
              "insert into doc values (1, 0), (2, 0)",
              "insert into doc values (3, 0); update doc set id = id; delete from doc where id = 2"));

  static final List<Scenario> PLAIN =
      List.of(
          Scenario.of(
              "moving_keys",
              """
              create table t (v text, a int, w text, b int, primary key (b, a));
              insert into t select 'v' || n, n, 'w', 1 from generate_series(1, 5) n""",
              """
              update t set a = 0 where a = 1; update t set a = 1 where a = 2; update t set a = 2 where a = 0;
              delete from t where a = 3; update t set a = 3 where a = 4; insert into t values ('new', 4, null, 1);
              update t set b = 2 where a = 4; delete from t where a = 5; insert into t values ('again', 5, null, 1)"""),
          Scenario.of(
              "keys_equal_in_value",
              """
              create table t (n numeric, f float8, v int, primary key (n, f));
              insert into t values (1.0, 0, 1), (2, 'NaN', 2)""",
              """
              update t set n = 1.000, f = '-0' where v = 1; update t set v = v + 10;
              delete from t where n = 2; insert into t values (2.00, 'NaN', 3)"""),
          Scenario.of(
              "unique_swap",
              "create table t (id int primary key, rank int unique); insert into t values (1, 1), (2, 2), (3, 3)",
              """
              update t set rank = null where id = 1; update t set rank = 1 where id = 2;
              update t set rank = 2 where id = 1; delete from t where id = 3; insert into t values (4, 3)"""),
          Scenario.of(
              "keyless",
              """
              create table t (j json, f float8, n numeric, large text); alter table t alter large set storage external;
              insert into t values ('{"a":1}', 0, 1.0, repeat('x', 9000)), ('{"a": 1}', 0, 1.0, repeat('x', 9000)),
                    ('1', '-0', 1.0, ''), ('1', 0, 1.0, ''), ('1', 0, 1.00, ''), ('1', 'NaN', null, ''), (null, null, null, null);
              insert into t table t; insert into t table t""",
              """
              delete from t where ctid in (select ctid from t where j::text = '{"a": 1}' limit 3);
              update t set n = 7 where ctid in (select ctid from t where length(large) > 0 limit 2);
              delete from t where f::text = '-0'; update t set large = 'y' where n::text = '1.00';
              update t set f = 1 where ctid = (select max(ctid) from t where j is null); update t set f = f + 1 where j is null;
              update t set j = j"""),
          Scenario.of(
              "deferrable_keys",
              """
              create table t (place int primary key deferrable, v text);
              create table u (id int primary key, place int unique deferrable initially deferred);
              create table emptied (place int primary key deferrable initially deferred);
              insert into t select n, 'same' from generate_series(1, 20) n; insert into u select n, n from generate_series(1, 20) n;
              insert into emptied values (1), (2)""",
              """
              begin; update t set place = place + 1; update t set place = 23 - place; update u set place = 21 - place;
              update emptied set place = place + 1; set constraints all immediate; truncate emptied;
              update t set place = place + 1; commit"""),
          Scenario.of(
              "identities",
              """
              create table by_index (id int primary key, code text not null unique, v int);
              alter table by_index replica identity using index by_index_code_key;
              create table whole (id int primary key, v int); alter table whole replica identity full;
              create table none (id int primary key, v int); alter table none replica identity nothing;
              create table only_unique (id int unique, v int);
              insert into by_index values (1, 'a', 1), (2, 'b', 2), (3, 'c', 3); insert into whole values (1, 1), (2, 2);
              insert into none table whole; insert into only_unique values (null, 1), (null, 2), (1, 3)""",
              """
              update by_index set id = 7 where id = 1; update by_index set code = 'z' where id = 2; delete from by_index where id = 3;
              update whole set id = 5 where id = 1; delete from whole where id = 2;
              update none set id = 5 where id = 1; delete from none where id = 2;
              update only_unique set id = 2 where v = 1; delete from only_unique where v = 2"""),
          Scenario.of(
              "toasted",
              """
              create table t (id text, part int, n int, a text, b bytea, primary key (id, part));
              alter table t alter id set storage external, alter a set storage external, alter b set storage external;
              insert into t select $long || n, 1, n, repeat('a', 9000), repeat('b', 9000)::bytea from generate_series(1, 4) n"""
                  .replace("$long", LONG),
              """
              update t set a = repeat('c', 9000) where n = 1; update t set b = null where n = 2; update t set part = 2 where n = 3;
              insert into t values ($long, 1, 5, repeat('d', 9000), null); update t set n = n + 10;
              update t set id = id || '!' where n = 11; update t set part = 3 where n in (11, 15); delete from t where n = 14"""
                  .replace("$long", LONG)),
          Scenario.of(
              "made_columns",
              """
              create table numbered (id int generated always as identity primary key, v text);
              create table beside (id int primary key, serial int generated always as identity, v text);
              create table bare (serial int generated always as identity);
              create table derived (a int, id int generated always as (a * 2) stored primary key, v text);
              create table keyless (twice int generated always as (a * 2) stored, a int);
              insert into numbered (v) values ('a'), ('b'); insert into beside (id) values (1), (2); insert into bare default values;
              insert into derived (a) values (1), (2); insert into keyless (a) values (1), (1)""",
              """
              insert into numbered (v) values ('c'); update numbered set id = default where v = 'a'; update numbered set v = v || '!';
              update beside set v = 'x'; update beside set serial = default where id = 1; update bare set serial = default;
              update derived set a = 5 where a = 1; update derived set v = 'y'; delete from derived where a = 2;
              update keyless set a = 3 where ctid = '(0,1)'; insert into keyless (a) values (4)"""),
          Scenario.of(
              "partitions",
              """
              create table t (id int, zone int, large text, primary key (id, zone)) partition by list (zone);
              create table t1 partition of t for values in (1);
              create table t2 partition of t for values in (2) partition by hash (id);
              create table t2a partition of t2 for values with (modulus 2, remainder 0);
              create table t2b partition of t2 for values with (modulus 2, remainder 1);
              create table t3 (large text, gone int, zone int not null, id int not null); alter table t3 drop gone;
              alter table t attach partition t3 for values in (3); create table rest partition of t default;
              insert into t select n, n % 5, repeat(md5(n::text), 300) from generate_series(1, 20) n""",
              "update t set zone = zone + 1 where id < 12; truncate t1; update t set zone = 1 where id > 17; delete from t where id = 2"),
          Scenario.of(
              "heirs",
              """
              create table parent (id int primary key, v text); create table child (more int) inherits (parent);
              create table emptied (id int); create table spared () inherits (emptied);
              insert into parent values (1, 'p'), (2, 'p'); insert into child values (1, 'c', 0), (2, 'c', 0);
              insert into emptied values (1); insert into spared values (1)""",
              "update only parent set v = 'q' where id = 1; delete from only parent where id = 2; update parent set id = id + 5; truncate only emptied"),
          Scenario.of(
              "no_columns",
              "create table t (); insert into t select from generate_series(1, 3); create table dropped (a int, b int, c int); insert into dropped values (1, 2, 3); alter table dropped drop b",
              "insert into t select from generate_series(1, 2); delete from t where ctid in ('(0,1)', '(0,2)', '(0,3)'); update dropped set c = 4"),
          Scenario.of(
              "widest",
              "create table keyless ("
                  + IntStream.range(0, 1600)
                      .mapToObj(n -> "c" + n + (n % 8 == 0 ? " int2" : " int2 default " + n))
                      .collect(joining(", "))
                  + "); create table keyed (like keyless, primary key (c0));"
                  + " insert into keyless (c0) values (1), (2); insert into keyed table keyless",
              "insert into keyless (c0) values (3); update keyless set c1599 = null; delete from keyless where c0 = 2; update keyed set c0 = c0 + 5, c1599 = 0"),
          Scenario.of(
              "odd_names",
              """
              create table "a.B ""c"" ?;--" ("t" int primary key, "u" int, "K0" int, "image" text, "it's \\ $1 {x}" text, "İı😀" text);
              create table "u" ("nth" int, "ctid " int, "twin" int, "select" int); create table "U" (like "u");
              insert into "a.B ""c"" ?;--" values (1, 2, 3, 'a', 'b', 'c'), (2, 2, 3, 'a', 'b', 'c'); insert into "u" values (1, 2, 3, 4)""",
              """
              update "a.B ""c"" ?;--" set "t" = 9, "İı😀" = null where "t" = 1; delete from "a.B ""c"" ?;--" where "t" = 2;
              insert into "U" table "u"; update "u" set "twin" = 0"""),
          Scenario.of(
              "undone",
              "create table t (id int primary key, v text); insert into t values (1, 'a')",
              """
              commit; begin; insert into t values (2, 'kept'); savepoint s; insert into t values (3, 'undone'); truncate t;
              rollback to s; update t set v = 'b' where id = 1; savepoint r; insert into t values (4, 'released'); release r; commit;
              begin; delete from t; rollback;
              insert into t values (4, 'x'), (5, 'y') on conflict (id) do update set v = 'upserted'"""),
          Scenario.of(
              "truncates",
              "create table t (id int primary key); create table u (id int); insert into t values (1); insert into u values (1)",
              "insert into t values (2); commit; begin; insert into u values (2); truncate t, u restart identity; insert into t values (2), (1); commit"),
          new Scenario(
              "foreign_keys",
              """
              create table z_team (id int primary key, lead int);
              create table a_member (id int primary key, team int references z_team, boss int references a_member);
              create table z_list (id int primary key); create table a_item (list int references z_list);
              create table z_late (id int primary key); create table a_early (id int references z_late deferrable)""",
              """
              insert into z_team values (1); insert into a_member values (2, 1, 1), (1, 1, null);
              insert into z_list values (1); insert into a_item values (1)""",
              """
              insert into z_team values (2); insert into a_member values (3, 2, 2); update a_member set team = 2; delete from z_team where id = 1;
              truncate z_list cascade; insert into z_list values (2); insert into a_item values (2);
              commit; begin; set constraints all deferred; insert into a_early values (1); insert into z_late values (1); commit"""));

  private TableShapes() {}
}
