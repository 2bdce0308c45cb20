package io.strait.node.endtoend;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.Quote;
import java.util.List;
import java.util.stream.IntStream;

/** Awkward values of every type: in a column, in a table with no key, and as a key. */
final class ColumnTypes {
  static final String DEFINITIONS =
      """
      create extension citext; create extension ltree; create extension hstore;
      create type mood as enum ('', 'so so', 'NULL', 'glücklich');
      create domain feeling as mood; create domain price as numeric(8, 2) check (value <> 13);
      create type pair as (at timestamptz, moods mood[], note text); create domain shorts as varchar(3)[];
      create type span as range (subtype = float8)""";

  static final List<Scenario> BINARY =
      List.of(
          key("bool", "t", "f"),
          key("int2", "-32768", "32767"),
          key("int4", "-2147483648", "2147483647"),
          key("int8", "-9223372036854775808", "9223372036854775807"),
          key("float4", "NaN", "-Infinity", "-0", "1e-45", "3.4028235e38", "0.1"),
          key("float8", "NaN", "Infinity", "-0", "5e-324", "0.30000000000000004"),
          key("numeric", "NaN", "-Infinity", "1.500", "1e-300", "-1e300"),
          key("numeric(5,2)", "NaN", "999.99", "0"),
          key("text", "", " ", "\\N", "\\.", "NULL", "a\tb\r\n\\.\n\b\f\013", "\"'{,}😀"),
          key("varchar(3)", "", "a  ", "漢字😀"),
          key("char(3)", "", "a", "abc"),
          key("bytea", "", "\\x00", "\\x5c4e0a09ff"),
          key(
              "uuid",
              "00000000-0000-0000-0000-000000000000",
              "ffffffff-ffff-ffff-ffff-ffffffffffff"),
          key("date", "-infinity", "4714-11-24 BC", "1582-10-10", "2001-02-03", "5874897-12-31"),
          key("time", "24:00", "00:00:00.000001"),
          key(
              "timestamp",
              "infinity",
              "0001-12-31 23:59:59.999999 BC",
              "2024-03-10 02:30",
              "294276-12-31"),
          key(
              "timestamptz",
              "-infinity",
              "1800-01-02 03:04+05",
              "2024-11-03 05:30+00",
              "2024-11-03 06:30+00"),
          value("json", "null", "{\"a\": 1,  \"a\":1.50}", "\"\\u0000\\\\\""),
          key("jsonb", "null", "{\"é\": [1.50, \"\\n\"]}", "\"\""),
          key("mood", "", "so so", "NULL"),
          key("feeling", "glücklich", ""),
          key("price", "1.5", "-999999.99"));

  static final List<Scenario> TEXT =
      List.of(
          key(
              "interval",
              "-1 year 2 mons -3 days 04:05:06.000007",
              "-1 day -01:00",
              "36:00",
              "178000000 years"),
          key("interval day to minute", "1 day 02:03", "-00:01"),
          key("timetz", "24:00-15:59", "01:02:03.4+05:45"),
          key("money", "-92233720368547758.08", "1234.50"),
          key("bit(3)", "101", "000"),
          key("varbit", "", "0010"),
          key("\"char\"", "a", "\\", ""),
          key("name", "", "a\"b"),
          key("oid", "0", "4294967295"),
          key("inet", "10.0.0.1", "10.0.0.1/8", "::ffff:1.2.3.4"),
          key("cidr", "10.0.0.0/8", "::/0"),
          key("macaddr", "08:00:2b:01:02:03"),
          key("macaddr8", "08:00:2b:01:02:03:04:05"),
          key("pg_lsn", "FFFFFFFF/FFFFFFFF"),
          key("tid", "(4294967295,65535)"),
          key("xid8", "18446744073709551615"),
          value("xid", "4294967295"),
          value("cid", "7"),
          value("pg_snapshot", "10:20:10,14"),
          value("txid_snapshot", "10:20:"),
          value("int2vector", "1 2"),
          value("oidvector", "1 2"),
          value("refcursor", "a b"),
          key("regclass", "pg_class", "information_schema.tables"),
          key("regtype", "int4[]"),
          key("regconfig", "english"),
          value("regprocedure", "abs(int4)"),
          value("xml", "<a b='c'>\n</a>", "text<b/>", ""),
          value("jsonpath", "strict $.a[*] ? (@ > 1.50)"),
          key("tsvector", "", "'it''s':1A 'b\\\\'"),
          key("tsquery", "a & !(b <-> c:*)"),
          value("point", "(0.1,NaN)", "(-0,1e300)"),
          value("line", "{1,-1,0.1}"),
          value("lseg", "[(0,0),(1,0.1)]"),
          value("box", "(2,2),(0,0)", "(4,1),(0,0)"),
          value("path", "[(0,0),(1,1)]", "((0,0),(1,1))"),
          value("polygon", "((0,0),(1,1),(1,0))"),
          value("circle", "<(0,0),1>", "<(5,5),1>"),
          key("int4range", "empty", "(,)", "[1,5]"),
          key("numrange", "(1.50,2.0]"),
          key("daterange", "[0044-03-15 BC,infinity)"),
          key("tstzrange", "[2001-02-03 04:05+06,)"),
          key("int8multirange", "{}", "{[1,2),[5,)}"),
          key("span", "[0.1,0.30000000000000004)"),
          key("int4[]", "{}", "{{1,NULL},{3,4}}", "[-1:0]={1,2}"),
          key("text[]", "{NULL,\"NULL\",\"\",\"a,\\\"\\\\b\"}", "{\"\t\n\"}"),
          key("bytea[]", "{\"\\\\x00ff\"}"),
          key("numeric(4,1)[]", "{1.5,NaN}"),
          value("box[]", "{(1,1),(0,0);(3,3),(2,2)}"),
          value("json[]", "{\"{}\",null}"),
          key("mood[]", "{\"\",\"NULL\",NULL}"),
          key("price[]", "{1.5}"),
          key("shorts", "{abc,\"\"}"),
          key("pair", "(,,)", "(\"2001-02-03 04:05+06\",\"{\"\"so so\"\"}\",\"\")"),
          key("pair[]", "{\"(,,)\",NULL}"),
          key("citext", "Straße", "MiXed"),
          key("ltree", "", "a.b_c.D"),
          key("hstore", "", "a=>NULL, \"b c\"=>\"\\\"\""));

  private static Scenario value(String type, String... values) {
    return scenario(type, false, values);
  }

  private static Scenario key(String type, String... values) {
    return scenario(type, true, values);
  }

  /** Each value is loaded, and then inserted, set, and searched for by an update and a delete. */
  private static Scenario scenario(String type, boolean isKey, String... values) {
    String rows =
        IntStream.range(0, values.length)
            .mapToObj(i -> "(" + i + ", " + Quote.literal(values[i]) + ")")
            .collect(joining(", "));
    String tables =
        "create table plain (id int primary key, v $type); insert into plain values $rows, (-1, null);"
            + " create table keyless (id int, v $type); insert into keyless table plain;"
            + (isKey
                ? " create table keyed (id int, v $type primary key); insert into keyed values $rows"
                : "");
    String changes =
        "insert into plain select id + 100, v from plain; update plain set id = id + 200 where id < 50;"
            + " insert into keyless table plain; update keyless set id = id + 1000 where id < 150; delete from keyless where id between 150 and 999;"
            + (isKey
                ? " update keyed set id = id + 100; delete from keyed where id = 100; insert into keyed values $rows on conflict do nothing"
                : "");
    String schema = "of_" + type.replace("[]", "_array").replaceAll("\\W", "_");
    return Scenario.of(
        schema,
        tables.replace("$type", type).replace("$rows", rows),
        changes.replace("$rows", rows));
  }

  private ColumnTypes() {}
}
