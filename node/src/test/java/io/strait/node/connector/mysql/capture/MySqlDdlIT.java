package io.strait.node.connector.mysql.capture;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.spi.capture.Snapshot;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.testing.Rows;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements that change tables, each followed by rows, read at once and read much later. */
class MySqlDdlIT {
  /** Statements that the log describes in full. A row goes into t after each line. */
  private static final String FOLLOWED =
      """
      create table t (id serial, a integer default 5, b varchar(9) not null default 'x', key (a), unique (b, id)) charset latin1
      alter table t add c int
      alter table t add column d decimal(6,2) not null default -1.5 after a, add e bool not null first
      ALTER TABLE `t` ADD (f char(4) default 'a ', g enum('s','m') not null, h datetime(3) default '2020-01-01 00:00:00.500')
      alter table t add i binary(3) default 0xff, add j bit(4) default b'101', add k date not null, add l text, add m set('x','y') not null
      alter table t add n double default 0.25, add o time default '-01:00:00', add p varbinary(4) not null, add q year not null, add r timestamp null
      alter table t add s national varchar(9) default 'Zoë''s', add u long varchar, add v text(70000), add w char(2) binary, add x float(30)
      alter table t rename column a to aa
      alter table t change b aa varchar(9) not null default 'x', change aa b int default 5
      alter table t add key on_c (c, id); alter table t drop c, add c int
      drop index on_c on t; alter table t drop c, add c varchar(3) default 'new'
      alter table t change B b2 bigint, modify aa varchar(30) character set utf8mb4 not null default 'y' after id
      alter table t modify g enum('xs','s','m','l') not null, modify h datetime(6), modify d decimal(9,2) not null
      alter table t alter column c set default 'abc', alter b2 drop default, comment 'a, b', algorithm = copy
      alter table t modify e tinyint(1) not null after x
      create unique index two on t (id, e); drop index a on t; alter table t rename index two to both_
      alter table t drop index id, add constraint pk primary key (id)
      alter table t default charset utf8mb4, add y varchar(3) default 'é'
      alter table t convert to character set utf8mb4 collate utf8mb4_bin
      /* first */ alter /*!50100 table t add z int default 3 */ # last
      set sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'; alter table "t" add "odd ""name"" ; \\" varchar(3) default 'a\\'
      alter table t partition by hash (id) partitions 2; alter table t remove partitioning
      create table twin like t; insert into twin select * from t; rename table t to spare, twin to t, spare to twin
      alter table twin rename to triplet, add extra int default 1; drop table triplet
      create table copy select id, aa from t; truncate copy; insert into copy values (1, 'a')
      drop table copy; create table copy (n int); create table if not exists copy (m int); insert into copy values (1)
      create view seen as select id from t; rename table seen to unseen; create trigger noop before insert on t for each row set @n = 1; analyze table t
      create table parent (id int primary key); create table child (p int, foreign key (p) references parent (id)); alter table child drop foreign key child_ibfk_1
      truncate table t
      """;

  private static final String FOLLOWED_ON_MARIADB =
      """
      alter table t add if not exists c int, drop if exists nothing, add if not exists ref uuid, add doc json, add ip inet6
      update t set ref = uuid(), doc = '[1]', ip = '::1'; alter table t change ref ref2 uuid; update t set ref2 = uuid(); alter table t drop ref2
      set statement lock_wait_timeout = 9 for alter online table t nowait add waited int default 2
      set binlog_alter_two_phase = 1; alter table t add phased int default 2, force
      create or replace table copy (o int); create sequence numbers; insert into copy values (nextval(numbers))
      """;

  /** Statements after which the old rows are not what the log would make of them. */
  private static final String REWRITING =
      """
      alter table t add made datetime(6) default current_timestamp(6)
      alter table t add twice text as (concat(b, b)) stored
      alter table t add rounded int default 1.5
      set sql_mode = ''; alter table t modify b varchar(1)
      alter table t modify a decimal(4,1)
      update t set a = null; set sql_mode = ''; alter table t modify a decimal(4,1) not null default 0
      alter table t partition by range (id) (partition low values less than (3), partition high values less than maxvalue); alter table t drop partition low
      create table other like t; alter table other remove partitioning; alter table t exchange partition high with table other
      set sql_log_bin = 0; alter table t add unlogged int default 9
      """;

  private static final String ROW = "set sql_mode = ''; insert into t () values ()";

  @TempDir Path folder;
  private Capture capture;

  @BeforeEach
  void open() throws SQLException {
    capture = new Capture(TestMariaDb.shared(), folder);
  }

  @AfterEach
  void close() {
    capture.close();
  }

  @Test
  void eachStatementIsFollowedWithNoReload() {
    capture.register("*");
    for (String statement : followed()) {
      assertThat(capture.after(statement)).as(statement).noneMatch(MySqlDdlIT::needsLoad);
      assertThat(capture.after(ROW)).as("the row after %s", statement).hasSize(1);
      capture.assertMirrored();
      capture.pause();
    }
  }

  @Test
  void theyAreFollowedAlsoWhenTheCatalogIsFarAhead() {
    capture.register("*");
    followed().forEach(statement -> List.of(statement, ROW).forEach(capture.database::execute));
    List<TableDefinition> aheadOfTheExtract = capture.source.captured(capture.name);
    assertThat(capture.read()).noneMatch(MySqlDdlIT::needsLoad);
    assertThat(capture.source.captured(capture.name)).isEqualTo(aheadOfTheExtract);
    capture.assertMirrored();
  }

  @Test
  void whatTheLogCannotTellIsReloaded() {
    beginWithRows();
    for (String statement : REWRITING.lines().toList()) {
      capture.database.execute(statement);
      assertThat(capture.after(ROW)).as(statement).anyMatch(MySqlDdlIT::needsLoad);
      capture.assertMirrored();
    }
    assertThat(capture.after("alter table t add plain int")).noneMatch(MySqlDdlIT::needsLoad);
  }

  @Test
  void alsoWhenTheCatalogIsFarAhead() {
    beginWithRows();
    REWRITING
        .lines()
        .forEach(statement -> List.of(statement, ROW).forEach(capture.database::execute));
    List.of(
            "alter table t rename column unlogged to later",
            ROW,
            "rename table t to u",
            "update u set later = 1")
        .forEach(capture.database::execute);
    capture.assertMirrored();
    capture.database.execute(
        "update u set later = 2; alter table u drop later; update u set b = 'z'");
    capture.assertMirrored();
  }

  @Test
  void aCopyThatIsSwappedInIsTheSameTableRewritten() {
    capture.database.execute("create table t (id int primary key); insert into t values (1)");
    capture.register("t,late");
    long id = capture.source.captured(capture.name).get(0).sourceId();
    List<Entry> swap =
        capture.after(
            "create table ghost (id int primary key, n int); insert into ghost values (1, 2); rename table t to old, ghost to t; drop table old");
    assertThat(swap)
        .singleElement()
        .matches(
            entry ->
                entry instanceof Entry.Ddl ddl && ddl.table().sourceId() == id && needsLoad(ddl));
    assertThat(
            capture.after(
                "create table early (n int); insert into early values (1); rename table early to late"))
        .singleElement()
        .isInstanceOf(Entry.SchemaChange.class);
    capture.database.execute("update t set n = 3; update late set n = 4");
    capture.assertMirrored();
  }

  @Test
  void aChangedSelectionTakesEffectAtAMarkOfItsOwn() {
    capture.database.execute("create table t (n int); create table u (n int)");
    capture.register("t");
    capture.database.execute(
        "insert into u values (1); create table v (n int); insert into v values (1)");
    capture.select("t,u");
    capture.select("*");
    assertThat(capture.source.captured(capture.name)).hasSize(3);
    assertThat(capture.read())
        .extracting(entry -> ((Entry.SchemaChange) entry).table().name().name())
        .containsExactly("u", "v");
    capture.database.execute("update u set n = 2; update v set n = 2");
    capture.assertMirrored();
    capture.database.execute("update u set n = 3");
    capture.select("*", "u");
    assertThat(capture.read()).isEmpty();
    assertThat(capture.source.captured(capture.name)).hasSize(2);
  }

  @Test
  void aLoadRefusesATableThatChangedAfterItsSnapshot() {
    capture.database.execute(
        "create table a (n int); create table b (n int); create table c (n int) engine MyISAM; create table d (n int); insert into d values (1)");
    capture.register("*");
    Set<Long> ids =
        capture.source.captured(capture.name).stream()
            .map(TableDefinition::sourceId)
            .collect(toSet());
    try (Snapshot snapshot = capture.source.snapshot(capture.name, ids)) {
      capture.database.execute(
          "rename table a to z, b to a, z to b; insert into c values (1); insert into d values (2)");
      List<Row> rows = new ArrayList<>();
      for (Snapshot.Table table : snapshot.tables().subList(0, 3)) {
        assertThatThrownBy(() -> snapshot.openReader().read(table, "", rows::addAll))
            .isInstanceOfSatisfying(
                Fault.class, fault -> assertThat(fault.code()).isEqualTo(Code.SOURCE_TABLE_BUSY));
      }
      snapshot.openReader().read(snapshot.tables().get(3), "", rows::addAll);
      assertThat(rows).containsExactly(Rows.text("1"));
      // The open snapshot holds no lock.
      capture.database.execute("set lock_wait_timeout = 5; alter table d add m int");
    }
  }

  @Test
  void aForeignKeyThatTheServerNumberedIsKnownToBeDropped() {
    capture.register("*");
    // The unlogged statements give it the name that MariaDB 12.1 would.
    capture.after(
        """
        create table parent (id int primary key); create table child (p int, foreign key (p) references parent (id) on delete cascade);
        insert into parent values (1); insert into child values (1); set sql_log_bin = 0; alter table child drop foreign key child_ibfk_1;
        alter table child add constraint `1` foreign key (p) references parent (id) on delete cascade""");
    capture.after("alter table child drop constraint `1`");

    assertThat(capture.after("delete from parent"))
        .singleElement()
        .isInstanceOfSatisfying(
            Entry.RowChange.class, change -> assertThat(change.tokens()).isEmpty());
  }

  @Test
  void systemVersioningByTransactionIsRefusedByName() {
    assumeFalse(TestMariaDb.shared().isMySql());
    capture.register("*");
    capture.database.execute(
        "create table past (n int, s bigint unsigned as row start, e bigint unsigned as row end, period for system_time (s, e)) with system versioning; insert into past (n) values (1)");
    assertThat(capture.fault().describe())
        .contains("SOURCE_TABLE_REFUSED", "past", "system versioning");
    capture.select("*", "past");
    assertThat(capture.read()).isEmpty();
  }

  private void beginWithRows() {
    capture.database.execute(
        "create table t (id int auto_increment primary key, a decimal(5,2) default 1.25, b varchar(5) default 'long');"
            + ROW
            + ";"
            + ROW);
    capture.register("*");
  }

  private static List<String> followed() {
    return (FOLLOWED + (TestMariaDb.shared().isMySql() ? "" : FOLLOWED_ON_MARIADB))
        .lines()
        // MySQL's default mode refuses the zero dates.
        .map(line -> "set sql_mode = 'STRICT_ALL_TABLES'; " + line)
        .toList();
  }

  private static boolean needsLoad(Entry entry) {
    return entry instanceof Entry.SchemaChange
        || (entry instanceof Entry.Ddl ddl && ddl.has(Alteration.Rewritten.class));
  }
}
