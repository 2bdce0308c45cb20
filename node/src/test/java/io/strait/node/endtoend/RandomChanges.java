package io.strait.node.endtoend;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded DDL and DML for a source. Some of it is invalid by then, and is simply refused. */
final class RandomChanges {
  private static final List<String> TYPES =
      List.of(
          "int default 3",
          "text default 'x'",
          "bigint",
          "numeric(12,2) not null default 1.5",
          "mood default 'm0'",
          "int[] default '{1}'",
          "int not null default (random() * 100)",
          "int generated always as (id * 2) stored",
          "timestamptz default now()");

  private final Random random;

  RandomChanges(long seed) {
    random = new Random(seed);
  }

  static String schema() {
    return """
        create type mood as enum ('m0'); create sequence ids;
        create table t0 (id int primary key, c0 int); create table t1 (id int, c0 text);
        create table p (id int, c0 int) partition by hash (id);
        create table p0 partition of p for values with (modulus 2, remainder 0);
        create table p1 partition of p for values with (modulus 2, remainder 1)""";
  }

  /** One transaction. */
  String next() {
    return Stream.generate(() -> random.nextInt(3) == 0 ? ddl() : dml())
        .limit(1 + random.nextInt(3))
        .collect(joining("; "));
  }

  private String dml() {
    String rows = " where id % 5 = " + random.nextInt(5);
    return switch (random.nextInt(12)) {
      case 0, 1 -> "delete from " + table() + rows;
      case 2, 3 -> "update " + table() + " set id = nextval('ids')" + rows;
      case 4, 5 ->
          "update "
              + table()
              + " set "
              + column()
              + " = "
              + oneOf("'7'", "default", "'m" + random.nextInt(3) + "'")
              + rows;
      case 6 -> random.nextInt(4) == 0 ? "truncate " + table() : "select";
      default ->
          "insert into " + table() + " (id) select nextval('ids') from generate_series(1, 9)";
    };
  }

  private String ddl() {
    String alter = "alter table " + table() + " ";
    String column = column();
    int part = random.nextInt(2);
    String bound = " for values with (modulus 2, remainder " + part + ")";
    return switch (random.nextInt(20)) {
      case 0, 1, 2 -> alter + "add " + column + " " + TYPES.get(random.nextInt(TYPES.size()));
      case 3 -> alter + "drop " + column;
      case 4 -> alter + "rename " + column + " to " + column();
      case 5 -> alter + "alter " + column + " type " + oneOf("bigint", "numeric", "text");
      case 6 ->
          alter
              + "alter "
              + column
              + " drop default, alter "
              + column
              + " type int using length("
              + column
              + "::text) + id";
      case 7 ->
          alter + "alter " + column + oneOf(" set not null", " drop not null", " set default '5'");
      case 8 -> alter + "add primary key (id)";
      case 9 -> alter + "drop constraint " + table() + "_pkey";
      case 10 -> "alter table " + plain() + " rename to " + plain();
      case 11 ->
          "create "
              + oneOf("", "unique ")
              + "index i"
              + random.nextInt(4)
              + " on "
              + table()
              + " (id, "
              + column
              + ")";
      case 12 -> "drop index i" + random.nextInt(4);
      case 13 -> "create table " + plain() + " (id int primary key, c1 mood)";
      case 14 -> "create table " + plain() + " as table " + table();
      case 15 -> "drop table " + oneOf(plain(), plain(), "p" + part);
      case 16 ->
          "alter type mood "
              + oneOf("add value 'm" + random.nextInt(3) + "'", "rename value 'm1' to 'm2'");
      case 17 -> "alter table p detach partition p" + part;
      case 18 -> "alter table p attach partition p" + part + bound;
      default -> "create table p" + part + " partition of p" + bound;
    };
  }

  private String table() {
    return random.nextInt(3) == 0 ? oneOf("p", "p", "p", "p0", "p1") : plain();
  }

  private String plain() {
    return "t" + random.nextInt(3);
  }

  private String column() {
    return "c" + random.nextInt(3);
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
