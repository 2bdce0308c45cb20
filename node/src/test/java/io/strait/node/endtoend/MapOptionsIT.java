package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.names.CommitNumbers;
import io.strait.node.testing.TestMariaDb;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** COLMATCH, trimming, routines, and a table's own start position. */
class MapOptionsIT {
  private static final Pattern ADVICE = Pattern.compile("begin at (\\S+) instead");

  private static final String CALLS =
      """
      MAP public.t, TARGET %1$s.t, COLMAP (USEDEFAULTS, name = @GETVAL (find.o_name), n = find.io_n),
        SQLEXEC (SPNAME %1$s.find, PARAMS (io_n = id, p_id = id), ON INSERT),
        SQLEXEC (SPNAME %1$s.bury, PARAMS (p_id = id), ON DELETE);
      MAP public.bad, TARGET %1$s.t, SQLEXEC (SPNAME %1$s.commits, NOPARAMS);""";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void columnsMatchByRuleAndLoseTheirBlanks() {
    ends.source.execute(
        "create table t (p_id int primary key, cust_code char(5), note text, blank text, kept text)");
    ends.target.execute(
        "create table t (id int primary key, code text, note_k text, blank text, kept text not null)");
    ends.startClassic(
        "TABLE public.t;",
        """
        COLMATCH NAMES code = cust_code
        COLMATCH PREFIX P_
        COLMATCH SUFFIX _k
        TRIMSPACES
        SPACESTONULL
        MAP public.t, TARGET public.t, TRIMVARSPACES;""");
    ends.source.execute(
        "insert into t values (1, 'a', ' b ', '  ', ' '), (2, 'c', '', 'd', 'e'); update t set p_id = 3 where p_id = 2");
    ends.catchUp();

    assertThat(ends.targetRows("table t")).containsExactly("1|a| b|NULL|", "3|c||d|e");
    ends.run("verify @_rep");
    ends.source.execute(
        "alter table t add extra int; insert into t values (4, 'f', 'g', 'h', 'i', 5)");
    assertThat(ends.abendOf(ends.replicat)).contains("extra");
  }

  @Test
  void proceduresOfPostgresGiveTheirOutParameters() {
    ends.target.execute(
        """
        create table t (id int primary key, name text, n int); create table buried (id int);
        create procedure find(p_id int, out o_name text, inout io_n int) language sql as $$ select 'no. ' || p_id, io_n * 2 $$;
        create function bury(p_id int) returns void language sql as $$ insert into buried values (p_id) $$;
        create procedure commits() language plpgsql as $$ begin commit; end $$""");
    callRoutines(ends.target.url(), "public", ends.target::rows);
  }

  @Test
  void proceduresOfMariaDbGiveTheirOutParameters() {
    try (TestMariaDb.Database target = TestMariaDb.shared().newDatabase()) {
      target.execute(
          """
          create table t (id int primary key, name text, n int); create table buried (id int);
          create procedure find(p_id int, out o_name text, inout io_n int) set o_name = concat('no. ', p_id), io_n = io_n * 2;
          create procedure bury(p_id int) insert into buried values (p_id);
          create procedure commits() commit""");
      callRoutines(
          target.urlWith(
              "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES, TRIGGER, EXECUTE ON "
                  + target.name()
                  + ".*"),
          target.name(),
          target::rows);
    }
  }

  private void callRoutines(String url, String schema, Function<String, List<String>> rows) {
    ends.source.execute(
        "create table t (id int primary key); create table bad (like t including all)");
    ends.run(
        "add connection @_src, url '"
            + ends.source.url()
            + "'\nadd connection @_tgt, url '"
            + url
            + "'");
    ends.extractParams("TABLE public.*;");
    ends.replicatParams(CALLS.formatted(schema));
    ends.run(
        "add extract @_ext, tranlog, begin now\nadd replicat @_rep, exttrail ./dirdat/@\nstart @_*");
    ends.source.execute(
        "insert into t values (1), (2); update t set id = 3 where id = 1; delete from t where id = 2");
    ends.catchUp();

    assertThat(rows.apply("select * from t")).containsExactly("3|no. 1|2");
    assertThat(rows.apply("select * from buried")).containsExactly("2");
    ends.source.execute("insert into bad values (9)");
    assertThat(ends.abendOf(ends.replicat)).contains("BAD_PARAMETERS", "commits");
  }

  @Test
  void aTableStartsAtItsOwnPositionWithTruncatesAndDdl() {
    ends.both("create table copied (n int, old int); create table other (n int)");
    String others = "DDL INCLUDE MAPPED\n%sMAP public.*, TARGET public.*;";
    ends.startClassic("TABLE public.*;", others.formatted(""));
    ends.source.execute("insert into copied values (0)");
    ends.catchUp();
    ends.run("stop @_rep");
    String history =
        "insert into copied values (1); truncate copied; alter table copied drop old; alter table copied add old text; insert into copied values (2, 'kept')";
    ends.both(history);
    ends.source.execute("insert into other values (1)");
    String position = ends.source.rows("select pg_current_wal_lsn()").get(0);
    ends.source.execute(
        "alter table copied add later int; insert into copied values (3, 'new', 4)");

    String own =
        others.formatted(
            "MAP public.copied, TARGET public.copied, FILTER (@GETENV ('TRANSACTION', 'CSN') >= "
                + position
                + ");\n");
    ends.replicatParams(own);
    ends.assertResumes();
    assertThat(ends.run("verify @_rep")).contains("2 tables");
    ends.source.execute("truncate copied");
    ends.assertSame();

    ends.run("stop @_rep");
    ends.replicatParams(own.replace("TARGET public.copied", "TARGET public.second"));
    assertThat(ends.abendOnStartOf(ends.replicat)).contains("is to start at " + position);
    ends.replicatParams(others.formatted(""));
    // A reload that is over makes up for nothing.
    ends.run("stop @_rep\nstart @_rep\nreload @_rep, table public.copied\nwait @_rep\nstop @_rep");
    ends.replicatParams(own);
    assertThat(ends.abendOnStartOf(ends.replicat))
        .contains("is to start at " + position, "would be lost");
    ends.run("reload @_rep, table public.copied");
    ends.assertResumes();
  }

  @Test
  void aStartPositionCanBeAGtid() {
    try (TestMariaDb.Database source = TestMariaDb.shared().newDatabase()) {
      source.execute("create table t (n int)");
      ends.target.execute("create table t (n int)");
      ends.run(
          "add connection @_src, url '"
              + source.sourceUrl()
              + "'\nadd connection @_tgt, url '"
              + ends.target.url()
              + "'");
      ends.extractParams("TABLE " + source.name() + ".t;");
      ends.run(
          "add extract @_ext, tranlog, begin now\nadd replicat @_rep, exttrail ./dirdat/@\nstart @_ext");
      source.execute("insert into t values (1)");
      String gtid = gtidOf(source);
      source.execute("insert into t values (2)");

      ends.replicatParams(
          "MAP %s.t, TARGET public.t, FILTER (@GETENV ('TRANSACTION', 'CSN') > '%s');"
              .formatted(source.name(), gtid));
      ends.run("start @_rep");
      ends.catchUp();
      assertThat(ends.targetRows("table t")).containsExactly("2");

      ends.run(
          "stop @_*\ndelete @_rep\nalter extract @_ext, begin now\nstart @_ext\nwait @_ext\nadd replicat @_rep, exttrail ./dirdat/@, begin now");
      source.execute("insert into t values (3)");
      String map =
          "MAP "
              + source.name()
              + ".t, TARGET public.t, FILTER (@GETENV ('TRANSACTION', 'CSN') %s);";
      ends.replicatParams(map.formatted("> '" + gtidOf(source) + "'"));
      source.execute("insert into t values (4)");
      Matcher advised = ADVICE.matcher(ends.abendOnStartOf(ends.replicat));
      assertThat(advised.find()).isTrue();
      ends.replicatParams(map.formatted(">= " + advised.group(1)));
      ends.run("start @_rep");
      ends.catchUp();
      assertThat(ends.targetRows("table t")).containsExactly("2", "4");

      // The replicat's checkpoint has the raised numbers by now.
      ends.run("stop @_rep");
      source.execute("insert into t values (5)");
      String start = ", aftercsn " + CommitNumbers.parse(gtidOf(source)).orElseThrow();
      source.execute("insert into t values (6)");
      ends.run("wait @_ext");
      advised = ADVICE.matcher(ends.abendOnStartOf(ends.replicat, start));
      assertThat(advised.find()).isTrue();
      ends.run("start @_rep, atcsn " + advised.group(1));
      ends.catchUp();
      assertThat(ends.targetRows("table t")).containsExactly("2", "4", "6");
      ends.run("stop @_*\ndelete @_ext");
    }
  }

  private static String gtidOf(TestMariaDb.Database source) {
    return source
        .rows(
            TestMariaDb.shared().isMySql() ? "select @@gtid_executed" : "select @@gtid_binlog_pos")
        .get(0);
  }
}
