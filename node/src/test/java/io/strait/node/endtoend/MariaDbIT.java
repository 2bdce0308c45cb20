package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestMariaDb;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code strait replicate} with MariaDB at one end or both. */
class MariaDbIT {
  @RegisterExtension final Ends ends = new Ends();
  private final TestMariaDb.Database source = TestMariaDb.shared().newDatabase();
  private final String sourceUrl = source.sourceUrl();
  private final TestMariaDb.Database target = TestMariaDb.shared().newDatabase();

  @Test
  void toMariaDbItFollowsRowsTablesAndCascades() {
    assumeFalse(TestMariaDb.shared().isMySql(), "it uses types that only MariaDB has");
    source.execute(
        """
        set sql_mode = '';
        create table shelf (id int auto_increment primary key, name varchar(9) charset latin1 default 'é');
        create table book (id int primary key, shelf int, foreign key (shelf) references shelf (id) on delete cascade on update cascade);
        create table odd (u uuid, i inet6, j json, b bit(9), p point, t time(2), z date, f float, e enum('a','b'), s set('x','y'),
          raw binary(3) default 0xff, y year, twice int as (b * 2) virtual, moment timestamp(3) null);
        insert into shelf (id) values (1), (2), (3), (4), (5); insert into book values (1, 1), (2, 2), (3, 3), (4, 4), (5, 5);
        insert into odd values (uuid(), '::1', '[1]', 257, point(1, 2), '-100:00:00.01', '2020-00-00', 3.4028234e38, 'none', 'x,y', default, 0, default, now(3))""");
    replicate(sourceUrl, target.url(), source.name() + ".*").succeeded();
    assertSame();

    change(
        """
        set sql_mode = ''; insert into odd select * from odd; update odd set y = 2020 limit 1;
        delete from shelf where id = 1; update shelf set id = 20 where id = 2;
        set foreign_key_checks = 0; delete from shelf where id = 3""");
    change(
        """
        alter table shelf add room int not null default 7, change name title varchar(20) charset latin1; insert into shelf values (6, 'ÿ', 8);
        create table note (id int primary key, body text, key (body(5))); insert into note values (1, 'a'); rename table note to memo;
        insert into memo values (2, 'b'); alter table memo add made datetime(6) default now(6); truncate odd""");
    change(
        """
        create table label (book int, foreign key (book) references book (id) on delete set null);
        insert into label values (2), (4); delete from shelf where id = 20""");

    // The child is reloaded from before a cascade, and its parent is not.
    target.execute("delete from book where id = 5");
    ends.run("reload @_rep, table " + source.name() + ".book");
    change("delete from shelf where id = 4");
    target.execute("delete from memo");
    ends.run("reload @_rep, table " + source.name() + ".memo");
    assertSame();
  }

  @Test
  void aFormulaThatReadsTextAsANumberTakesTheRowsThatItsSourceTook() {
    source.execute(
        """
        set sql_mode = '';
        create table part (id int primary key, size varchar(9), twice bigint as (size * 2) stored, whole int as (cast(size as signed)) virtual);
        insert into part (id, size) values (1, '4 mm'), (2, 'none'), (3, '5')""");
    replicate(sourceUrl, target.url(), source.name() + ".*").succeeded();
    change(
        """
        set sql_mode = ''; insert into part (id, size) values (4, '7 m'), (5, '8 m');
        update part set size = concat(id, 'x') where id < 4; delete from part where id = 2""");

    target.execute("set sql_mode = ''; alter table part modify size varchar(4)");
    source.execute("set sql_mode = ''; insert into part (id, size) values (6, '9 inches')");
    assertThat(ends.abendOf(ends.replicat)).contains("VALUE_DOES_NOT_FIT", "size");
  }

  @Test
  void aCascadeBetweenTheLoadsOfParentAndChildIsNotLost() {
    source.execute(
        """
        create table shelf (id int primary key);
        create table book (id int primary key, shelf int, foreign key (shelf) references shelf (id) on delete cascade);
        insert into shelf values (1), (2); insert into book values (1, 1), (2, 2)""");
    replicate(sourceUrl, target.url(), source.name() + ".*").succeeded();
    // The parent is reloaded, which skips its delete.
    ends.run("stop @_rep");
    source.execute(
        "alter table shelf add made datetime default now(); delete from shelf where id = 1");
    ends.run("start @_rep");
    assertSame();
  }

  @Test
  void toPostgresAndBack() {
    assumeFalse(TestMariaDb.shared().isMySql(), "it uses types that only MariaDB has");
    String table = source.name() + ".item";
    source.execute(
        "create table item (id int unsigned primary key, took time(1), ref uuid, code char(3)); insert into item values (4294967295, '-30:00:00.5', null, 'a')");
    // Too long for a B-tree, and a float that underflows to -0.
    source.execute(
        "create table odd (f float, t text, unique (t), unique (f, t)); insert into odd select -1e-60, group_concat(md5(seq)) from seq_1_to_500");
    replicate(sourceUrl, ends.target.url(), source.name() + ".*").succeeded();
    source.execute(
        "update odd set f = 1; create table later (t text unique); insert into later select t from odd");
    source.execute(
        "alter table item add size enum('s','m') not null; insert into item values (1, '01:00', '123e4567-e89b-12d3-a456-426655440000', '', 'm')");
    ends.catchUp();
    assertThat(ends.targetRows("select * from " + table))
        .containsExactly(
            "1|01:00:00|123e4567-e89b-12d3-a456-426655440000||m",
            "4294967295|-30:00:00.5|NULL|a|s");

    Ends.NODE.run(
        "replicate",
        ends.name + "_back",
        "--from",
        ends.target.url(),
        "--to",
        target.url(),
        "--tables",
        table);
    source.execute("update item set code = 'b' where id = 1");
    ends.run("wait @_rep, timeout 60\nwait @_back_rep, timeout 60");
    assertThat(target.rows("select id, code, size from item order by 1"))
        .containsExactly("1|b|m", "4294967295|a|s");

    source.execute(
        "set sql_mode = ''; alter table item add day date; insert into item (id, day) values (2, '0000-00-00')");
    assertThat(ends.abendOf(ends.replicat)).contains("day", "item");
  }

  @Test
  void theIndexOfAnAutoIncrementCanGoWithItsColumn() {
    source.execute(
        "create table t (id int primary key, n int auto_increment unique); insert into t (id) values (1)");
    replicate(sourceUrl, target.url(), source.name() + ".*").succeeded();
    change("alter table t drop n; insert into t values (2)");
    assertThat(ends.report(ends.replicat)).doesNotContain("refused", "reload");
  }

  @Test
  void anExtractThatHasStoppedBeginsAnew() {
    source.execute(
        "create table t (id int primary key); create table later (id int primary key); insert into later values (1)");
    replicate(sourceUrl, target.url(), source.name() + ".t").succeeded();
    replicate(sourceUrl, target.url(), source.name() + ".*").succeeded();
    assertSame();
    source.execute("set binlog_format = STATEMENT; insert into t values (1)");
    assertThat(ends.abendOf(ends.extract)).contains("SOURCE_LOG_UNREADABLE", "binlog_format");
    ends.run("alter extract @_ext, begin now\nstart @_ext\nreload @_rep, table *.*");
    change("insert into t values (2)");
  }

  @Test
  void aFeedBeginsAtTheCoordinatesOfABackup() {
    String backup = "create table t (n int); create table work (n int); insert into t values (0)";
    source.execute(backup);
    target.execute(backup);
    List<String> files = source.rows("show binary logs");
    String[] end = files.get(files.size() - 1).split("\\|", -1);
    source.execute(
        """
        insert into t values (1); drop table work; create table work (id int primary key, v int);
        drop table if exists made; create table made (id int primary key);
        insert into work values (1, 2); insert into made values (3)""");
    ends.run(
        "add connection @_src, url '"
            + sourceUrl
            + "'\nadd connection @_tgt, url '"
            + target.url()
            + "'");
    ends.extractParams("DDL INCLUDE MAPPED\nTABLE " + source.name() + ".*;");
    ends.replicatParams(
        "DDL INCLUDE MAPPED\nMAP " + source.name() + ".*, TARGET " + target.name() + ".*;");
    ends.run("add extract @_ext, tranlog, logfile " + end[0] + ", logpos " + end[1]);
    ends.run(
        "add exttrail ./dirdat/@, extract @_ext\nadd replicat @_rep, exttrail ./dirdat/@\nstart @_*");
    assertSame();

    ends.run("stop @_ext");
    assertThat(
            Ends.NODE.runFailing(
                ends.named("alter @_ext, logfile " + end[0] + ", logpos " + end[1])))
        .contains("cannot go back");
    source.execute("insert into t values (2)");
    target.execute("insert into t values (2)");
    files = source.rows("show binary logs");
    String later = files.get(files.size() - 1).replaceFirst("\\|(\\d+).*", ", logpos $1");
    source.execute("insert into t values (3)");
    assertThat(ends.run("alter extract @_ext, lognum " + later + "\nstart @_ext"))
        .contains("will reach no target");
    assertSame();
  }

  private TestCli.Outcome replicate(String from, String to, String tables) {
    return Ends.NODE
        .cli()
        .run("replicate", ends.name, "--from", from, "--to", to, "--tables", tables);
  }

  @Test
  void toMariaDbItFollowsWhatMigrationsDo() {
    source.execute(
        """
      create table author (id int primary key, j json, name varchar(9) collate utf8mb4_general_ci unique);
      insert into author values (1, '{}', 'a'), (2, null, 'b'), (3, null, 'c')""");
    replicate(sourceUrl, target.url(), source.name() + ".*").succeeded();
    change(
        """
      create table post (id int primary key, author int);
      alter table post add constraint by_author foreign key (author) references author (id) on delete cascade;
      insert into post values (1, 1), (2, 2), (3, 3); delete from author where id = 1""");
    change(
        """
      alter table post drop foreign key by_author;
      alter table post add foreign key (author) references author (id) on delete set null; delete from author where id = 2""");
    change(
        """
      alter table author modify j longtext, modify name varchar(9) collate utf8mb4_bin;
      insert into author values (4, 'no JSON', 'C')""");
    String side = source.name() + "_side";
    change("create table t (id int primary key); insert into t values (1)");
    change(
        """
      create database %1$s; create table %1$s.t (other int); insert into %1$s.t values (7);
      drop table t; rename table %1$s.t to t; drop database %1$s"""
            .formatted(side));
  }

  private void change(String sql) {
    source.execute(sql);
    assertSame();
  }

  private void assertSame() {
    ends.catchUp();
    String queries =
        """
        select concat('select ', group_concat('hex(cast(`', column_name, '` as binary))' order by column_name), ' from ', table_name)
        from information_schema.columns where table_schema = database() group by table_name""";
    assertThat(source.rows(queries))
        .isNotEmpty()
        .allSatisfy(
            query ->
                assertThat(target.rows(query))
                    .as(query)
                    .containsExactlyInAnyOrderElementsOf(source.rows(query)));
  }
}
