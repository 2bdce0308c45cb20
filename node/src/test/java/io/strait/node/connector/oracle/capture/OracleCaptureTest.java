package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.command.Begin;
import io.strait.config.rules.Origins;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.oracle.capture.ScriptedDictionary.Table;
import io.strait.node.connector.oracle.capture.ScriptedOracle.Transaction;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.TransactionList;
import io.strait.node.support.fault.Code;
import io.strait.node.testing.TestCluster;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.store.CaptureStore;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a capture makes of the redo. */
class OracleCaptureTest extends ScriptedCapture {

  @Test
  void anyTextStaysText() {
    List<String> parts =
        List.of(
            "EMPTY_CLOB()",
            "HEXTORAW('41')",
            "UNISTR('\\0041')",
            "NULL",
            "${DBZ_NULL}",
            "Unsupported Type",
            "'",
            "\"",
            " where ",
            " and ",
            ", ",
            " || ",
            "(",
            ")",
            ";",
            "=",
            "\n",
            "🎈",
            "=",
            "?",
            ":pieces",
            "select \"",
            " Stmt := '",
            "x".repeat(3950));
    Random random = new Random(7);
    capture.begin(new Begin.Now());
    Transaction writing = server.begin();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      String text =
          i < parts.size()
              ? parts.get(i)
              : random
                  .ints(1 + i % 4, 0, parts.size())
                  .mapToObj(parts::get)
                  .collect(Collectors.joining());
      for (String statement :
          List.of(
              "insert into `S`.`T`(`ID`,`NOTE`) values ('1',%s);",
              "update `S`.`T` set `NOTE` = %s, `ID` = '2' where `NOTE` = %<s and `ID` = '1';",
              "delete from `S`.`T` where `ID` = '2' and `NOTE` = %s;")) {
        writing.verbatim(
            item, statement.replace('`', '"').formatted("'" + text.replace("'", "''") + "'"));
      }
      expected.add(
          "INSERT ITEM [1, %s]\nUPDATE ITEM [1, %<s] [2, %<s]\nDELETE ITEM [2, %<s]"
              .formatted(text));
    }
    writing.commit();

    assertThat(capture.read()).containsExactly(String.join("\n", expected));
  }

  @Test
  void everyPositionResumesWithJustTheTransactionsThatCommitAfterIt() {
    capture.begin(new Begin.Now());
    Transaction slow = server.begin().on(item, insert(1));
    server.begin().on(item, insert(2)).commit();
    server.begin().on(item, insert(3)).rollBack();
    Transaction twin = server.begin().on(item, insert(4));
    long shared = server.begin().on(item, insert(5)).commit();
    twin.with(Map.of("SCN", shared)).commit();
    List<String> read = new ArrayList<>(capture.read());

    slow.with(Map.of("ROW_ID", "AAAR3sAAEAAAACXAAB"))
        .on(item, insert(6))
        .with(Map.of("ROW_ID", "AAAR3sAAEAAAACXAAB", "ROLLBACK", 1))
        .on(item, "delete from @ where ROWID = 'AAAR3sAAEAAAACXAAB';")
        .commit();
    read.addAll(capture.read());

    assertThat(read).containsExactly(inserted(2), inserted(5) + "\n" + inserted(4), inserted(1));
    for (int done = 1; done <= read.size(); done++) {
      capture.resumeAt(capture.positions.get(done - 1));
      assertThat(capture.read()).isEqualTo(read.subList(done, read.size()));
    }
  }

  @Test
  void whatTheConnectorWouldSkipStopsTheExtractIfItCommits() {
    capture.begin(new Begin.Now());
    server.begin().on(item, "Unsupported").rollBack();
    assertThat(capture.read()).isEmpty();

    capture.resumeAt(capture.position());
    server.begin().on(item, "insert into @(`ID`,`NOTE`) values ('1',Unsupported Type);").commit();
    assertThat(capture.abend())
        .contains("SOURCE_TABLE_REFUSED", "ITEM", "cannot show one of its values");

    capture.begin(new Begin.Now());
    server.begin().on(item, "Unsupported").commit();
    assertThat(capture.abend()).contains("does not support the operation");
  }

  @Test
  void replicatsAndExcludedUsersAreLeftOut() {
    capture.begin(new Begin.Now());
    capture.source.takeOnly(new Origins(Set.of(), false, true), List.of("batch"));
    server.beginAs("SHOP", "strait cluster replicat").on(item, insert(1)).commit();
    server.beginAs("BATCH", "").on(item, insert(2)).commit();
    server.begin().on(item, insert(3)).commit();

    assertThat(capture.read()).containsExactly(inserted(3));
  }

  @Test
  void aPurgedLogStopsTheExtractUntilItIsMovedPastIt() {
    capture.begin(new Begin.Now());
    server.begin().on(item, insert(1)).commit();
    assertThat(capture.oldestLog()).startsWith("redo sequence 40 from SCN");
    long sequence = server.switchLogAndPurge();
    server.begin().on(item, insert(2)).commit();
    long third = server.begin().on(item, insert(3)).commit();

    assertThat(capture.abend()).contains("SOURCE_LOG_PURGED", "EXTSEQNO " + sequence);
    assertThatThrownBy(() -> capture.begin(new Begin.AtEvent(sequence - 1, 0)))
        .hasMessageContaining("redo sequences 41 to 41");
    capture.begin(new Begin.AtEvent(sequence, 0));
    assertThat(capture.notes).last().asString().contains("is lost to the targets");
    assertThat(capture.read()).containsExactly(inserted(2), inserted(3));

    capture.resumeAt(Position.NONE);
    server.script.on(
        "child.object_id|all_tab_privs|logging = 'NO'|last_ddl_time",
        (sql, given) -> {
          if (sql.replaceFirst("").contains("scn_to_timestamp")) {
            throw new SQLException("ORA-08181", "99999", 8181);
          }
          return Script.Result.none();
        });
    capture.begin(new Begin.AtCsn(third));
    assertThat(capture.read()).containsExactly(inserted(3));
  }

  @Test
  void aTransactionThatBeganBeforeTheOldestLogStopsTheExtract() {
    capture.begin(new Begin.Now());
    var straddling = server.begin().on(item, insert(1));
    long sequence = server.switchLogAndPurge();
    long commit = straddling.on(item, insert(2)).commit();
    server.begin().on(item, insert(3)).commit();

    capture.begin(new Begin.AtEvent(sequence, 0));
    assertThat(capture.abend())
        .contains("SOURCE_LOG_PURGED", "earlier changes are missing", "SCN " + (commit + 1));
    capture.begin(new Begin.AtCsn(commit + 1));
    assertThat(capture.read()).containsExactly(inserted(3));
  }

  @Test
  void aColumnThatTheRedoLacksIsNotTakenForNull() {
    for (String statement :
        List.of(
            "update @ set `ID` = '2' where `ID` = '1';",
            "update @ set `NOTE` = 'a';",
            "delete from @;")) {
      capture.begin(new Begin.Now());
      server.begin().on(item, insert(1)).commit();
      server.begin().on(item, statement).commit();

      assertThat(capture.abend()).contains("SOURCE_TABLE_REFUSED", "the redo lacks its column");
      assertThat(capture.begins).as("what came before it").isNotEmpty();
      capture.begins.clear();
    }
  }

  @Test
  void anUndoRowRemovesOneChangeWhereverItComesOrStopsTheExtract() {
    String update = "update @ set `NOTE` = '%s' where `ID` = '1' and `NOTE` = '%s';";
    String undo = "update @ set `NOTE` = '%s';";
    capture.begin(new Begin.Now());
    Transaction slow = server.begin().at(1).on(item, update.formatted("b", "a"));
    slow.at(1).on(item, update.formatted("c", "b")).undoing(1).on(item, undo.formatted("b"));
    assertThat(capture.read()).isEmpty();
    slow.undoing(1)
        .on(item, undo.formatted("b"))
        .at(1)
        .on(item, update.formatted("d", "b"))
        .commit();
    assertThat(capture.read()).containsExactly("UPDATE ITEM [1, a] [1, b]");

    server.begin().at(1).on(item, insert(1)).undoing(2).on(item, "delete from @;").commit();
    assertThat(capture.abend()).contains("undoes a change that the redo does not show");

    capture.begin(new Begin.Now());
    synchronized (server.script) {
      Transaction unclear =
          server
              .begin()
              .at(1)
              .on(item, update.formatted("b", "b"))
              .undoing(1)
              .on(item, undo.formatted("b"));
      unclear
          .with(Map.of("SCN", server.redo.scn))
          .at(1)
          .on(item, update.formatted("c", "b"))
          .commit();
    }
    assertThat(capture.abend()).contains("fits two changes");
  }

  @Test
  void aTransactionBeyondMemoryIsRolledBackIntoItsPartOnDisk() {
    String row = "insert into @(`ID`,`NOTE`) values ('%s','" + "x".repeat(3000) + "');";
    capture.begin(new Begin.Now());
    synchronized (server.script) {
      Transaction large = server.begin();
      IntStream.rangeClosed(1, 3000).forEach(id -> large.at(id).on(item, row.formatted(id)));
      IntStream.iterate(3000, id -> id > 1500, id -> id - 1)
          .forEach(id -> large.undoing(id).on(item, "delete from @;"));
      large.commit();
    }

    assertThat(capture.read().get(0).lines().map(line -> line.replaceAll("\\D", "")))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(1, 1500).mapToObj(String::valueOf).toList());
  }

  @Test
  void anOpenTransactionIsListedAndCanBeSkippedForGood() {
    capture.begin(new Begin.Now());
    Transaction stuck = server.begin().on(item, insert(1));
    server.begin().on(item, insert(2)).commit();
    server.begin().on(item, insert(3)).commit();
    assertThat(capture.read()).hasSize(2);
    assertThat(server.redo.fetched.get())
        .as("an open transaction is fetched once at most")
        .isLessThanOrEqualTo(3);
    CaptureStore store = capture.store();
    TestCluster.await("it is listed")
        .untilAsserted(
            () -> {
              capture.resumeAt(capture.position());
              capture.read();
              assertThat(TransactionList.of(store).orElseThrow(AssertionError::new).oldest())
                  .containsExactly(
                      new TransactionList.Open(
                          stuck.xid(),
                          "SHOP",
                          "SCN " + stuck.start,
                          ScriptedOracle.COMMITTED.toEpochMilli(),
                          1));
            });

    TransactionList.skip(store, stuck.xid());
    capture.resumeAt(capture.position());
    TestCluster.await("its redo is let go")
        .until(
            () ->
                capture.read().isEmpty() && RedoLogs.minedAfter(capture.position()) > stuck.start);
    capture.resumeAt(capture.position());
    stuck.on(item, insert(4)).commit();
    assertThat(capture.read()).isEmpty();
  }

  @Test
  void errorsThatPassAreRetried() {
    capture.begin(new Begin.Now());
    server.begin().on(item, insert(1)).commit();
    List<Integer> codes = List.of(310, 604, 1001, 1284, 1291, 1333, 1343, 1371, 4030, 4036, 600);
    codes.forEach(
        code ->
            server.redo.failures.add(
                new SQLException("ORA-%05d: [krvrdccs10]".formatted(code), "72000", code)));

    assertThat(capture.read()).containsExactly(inserted(1));
    assertThat(capture.retried).hasSameSizeAs(codes).containsOnly(Code.DATABASE_UNAVAILABLE);
  }

  @Test
  void everyThreadsLogsAreNeededButOnlyWhileItWrote() {
    server.redo.open(2);
    server.redo.open(3);
    server.redo.close(3);
    server.redo.purge(3, server.redo.scn);
    server.begin().commit();
    capture.begin(new Begin.Now());
    assertThat(capture.oldestLog())
        .startsWith("redo sequence 40 of thread 1 and 1 of thread 2 from");
    server.beginOn(2).on(item, insert(1)).commit();
    assertThat(capture.read()).containsExactly(inserted(1));

    capture.resumeAt(capture.position());
    server.beginOn(2).on(item, insert(2)).commit();
    server.redo.close(2);
    server.redo.purge(2, server.redo.scn);
    long end = server.redo.scn;
    server.begin().on(item, insert(3)).commit();
    assertThat(capture.abend()).contains("SOURCE_LOG_PURGED");
    server.redo.open(2);
    assertThat(capture.abend()).contains("2 of thread 2", "ALTER it with SCN " + (end + 1));
    assertThatThrownBy(() -> capture.begin(new Begin.AtEvent(2, 0)))
        .hasMessageContaining("give an SCN");
    capture.begin(new Begin.AtCsn(end + 1));
    assertThat(capture.read()).containsExactly(inserted(3));
  }

  @Test
  void aFlashbackOfThePluggableDatabaseStopsTheExtract() {
    capture.begin(new Begin.Now());
    server.resetAt = server.begin().commit();

    assertThat(capture.abend()).contains("SOURCE_HISTORY_CHANGED", "flashed back");
    capture.begin(new Begin.Now());
    assertThat(capture.read()).isEmpty();
  }

  @Test
  void tablesThatSwapTheirNamesAreKeptApart() {
    capture.begin(new Begin.Now());
    Table fresh = server.create("SHOP", "NEW_ITEM", "ID NUMBER(10,0)", "NOTE VARCHAR2(4000)");
    Table old = new Table(item.id(), "SHOP", "OLD_ITEM", item.columns());
    server.objects.putAll(
        Map.of(
            item.id(),
            old,
            99L,
            old,
            fresh.id(),
            new Table(fresh.id(), "SHOP", "ITEM", item.columns())));
    server.begin().on(fresh, insert(9)).with(Map.of("DATA_OBJ#", 99L)).on(item, insert(1)).commit();
    server.begin().with(Map.of("DATA_OBJ#", 0L)).on(item, "RENAME item TO old_item;").commit();
    server.begin().on(fresh, "rename new_item to item;").commit();
    server.begin().on(old, "truncate table old_item;").commit();

    assertThat(capture.read())
        .map(line -> line.replaceAll(":.*", ""))
        .containsExactly(inserted(1), "DDL OLD_ITEM [RenameTable]", "TRUNCATE OLD_ITEM");
  }

  @Test
  void aTableThatIsReplacedWithNoStatementStopsTheExtract() {
    capture.begin(new Begin.Now());
    assertThat(capture.read()).isEmpty();
    server
        .begin()
        .on(server.create("SHOP", "ITEM", "ID NUMBER(10,0)", "NOTE VARCHAR2(4000)"), insert(1))
        .commit();

    TestCluster.await("it stops")
        .untilAsserted(
            () -> assertThat(capture.abend()).contains("SCHEMA_CHANGED", "DBMS_REDEFINITION"));
  }

  @Test
  void numberedColumnsCountTheHiddenOneAndAreNotGuessed() {
    Map<String, Object> undecoded = Map.of("STATUS", 2, "INFO", "Dictionary Mismatch");
    server.columnsToday(
        table ->
            Stream.of("ID", "NOTE", "SYS_NC00003$", "FLAG")
                .map(name -> new Object[] {name, "Y", name.equals("FLAG") ? 3 : 0}));
    server.script.always("^select 0, \"FLAG\" from", 0, "y");
    capture.begin(new Begin.Now());
    server.begin().on(item, "alter table item add (flag varchar2(1) default 'y');").commit();
    server
        .begin()
        .with(undecoded)
        .on(
            item,
            "insert into @(`COL 1`,`COL 2`,`COL 3`) values (HEXTORAW('c102'),NULL,HEXTORAW('01'));")
        .on(
            item,
            "update @ set `NOTE` = 'a' where `ID` = '2' and `NOTE` IS NULL and `FLAG` IS NULL;")
        .commit();
    assertThat(capture.read())
        .last()
        .isEqualTo("INSERT ITEM [1, null, null]\nUPDATE ITEM [2, null, null] [2, a, y]");

    Table wide = server.create("SHOP", "WIDE", "ID NUMBER", "BODY LONG", "NOTE CHAR(1)");
    capture.begin(new Begin.Now());
    server
        .begin()
        .with(undecoded)
        .on(wide, "insert into @(`COL 1`,`COL 2`) values (HEXTORAW('c102'),HEXTORAW('41'));")
        .commit();
    assertThat(capture.abend()).contains("not stored in their order");
  }

  @Test
  void aNullInAColumnThatIsNotNullNeverArrives() {
    String update =
        "update @ set `NOTE` = 'a' where `ID` = '1' and `NOTE` IS NULL and `QTY` IS NULL;";
    server.script.always("^select 0, \"QTY\" from .* rowid", 0, new BigDecimal(7));
    capture.begin(new Begin.Now());
    server.begin().on(item, "alter table item add (qty number default 7 not null);").commit();
    server.begin().on(item, update).commit();
    assertThat(capture.read()).last().isEqualTo("UPDATE ITEM [1, null, 7] [1, a, 7]");

    capture.resumeAt(capture.position());
    server.script.always("^select 0, \"QTY\" from .* rowid");
    server.begin().on(item, update).commit();
    assertThat(capture.abend()).contains("QTY", "which is NOT NULL");

    server.columnsToday(table -> Stream.<Object[]>of(new Object[] {"QTY", "Y", 0}));
    server.script.always("^select 0, \"QTY\" from .* \"ID\" = ", 0, null);
    assertThat(capture.read()).containsExactly("UPDATE ITEM [1, null, null] [1, a, null]");
  }

  @Test
  void aStoredTimeKeepsItsOffsetOrTakesItsRegions() {
    Table zoned = server.create("SHOP", "ZONED", "ID NUMBER", "AT TIMESTAMP WITH TIME ZONE(,6)");
    capture.begin(new Begin.Now());
    for (String zone : List.of("111e", "8190")) {
      server
          .begin()
          .with(Map.of("STATUS", 2, "INFO", "Dictionary Mismatch"))
          .on(
              zoned,
              "insert into @(`COL 1`,`COL 2`) values (HEXTORAW('c102'),HEXTORAW('78790b07071f0100000000"
                  + zone
                  + "'));")
          .commit();
    }

    assertThat(capture.read())
        .containsExactly(
            "INSERT ZONED [1, 2021-11-07 03:00:00-03:30]",
            "INSERT ZONED [1, 2021-11-07 01:30:00-05:00]");
  }

  /** With {@code strait.spill.rows} at 100000, it has 2 GB. */
  @Test
  void aTransactionOfAnySizeArrivesWhole() {
    int rows = Integer.getInteger("strait.spill.rows", 300);
    Table wide =
        server.create(
            "SHOP",
            "WIDE",
            "A VARCHAR2(4000)",
            "B VARCHAR2(4000)",
            "C VARCHAR2(4000)",
            "D VARCHAR2(4000)",
            "E VARCHAR2(4000)");
    String row =
        "insert into \"SHOP\".\"WIDE\"(\"A\",\"B\",\"C\",\"D\",\"E\") values ('%s','%<s','%<s','%<s','%<s');"
            .formatted("x".repeat(4000));
    capture.begin(new Begin.Now());
    Transaction large = server.begin();
    IntStream.range(0, rows).forEach(any -> large.verbatim(wide, row));
    long commit = large.commit();

    LongSummaryStatistics sizes = new LongSummaryStatistics();
    try (Source stream = capture.source.read("capture", capture.position())) {
      while (stream.position().csn() <= commit) {
        stream.poll(
            entry -> {
              if (entry instanceof Entry.RowChange change) {
                sizes.accept(change.size());
              }
            },
            TestCluster.PATIENCE);
      }
    }
    assertThat(sizes.getCount()).isEqualTo(rows);
    assertThat(sizes.getMin()).isGreaterThan(20_000);
  }

  @Test
  void aTableIsReloadedIfChangesOfItsMergedPartitionsMayBeLost() {
    String merge = "alter table item merge partitions a, b into partition c;";
    capture.begin(new Begin.Now());
    server.begin().on(item, insert(1)).commit();
    assertThat(capture.read()).hasSize(1);
    server.begin().on(item, merge).commit();
    assertThat(capture.read()).isEmpty();

    capture.resumeAt(capture.position());
    server.begin().on(item, merge).commit();
    assertThat(capture.read()).singleElement().asString().startsWith("DDL ITEM [Rewritten]");

    server.begin().on(new Table(99, "UNKNOWN", "OBJ# 99", List.of()), insert(1)).commit();
    server.begin().on(item, merge).commit();
    assertThat(capture.read()).singleElement().asString().startsWith("DDL ITEM [Rewritten]");
  }

  @Test
  void anEarlyUndoRowIsNotTakenForThatOfAChangeFromNull() {
    capture.begin(new Begin.Now());
    server
        .begin()
        .at(1)
        .on(item, "update @ set `NOTE` = 'b' where `ID` = '1' and `NOTE` IS NULL;")
        .undoing(1)
        .on(item, "update @ set `NOTE` = 'b';")
        .at(1)
        .on(item, "update @ set `NOTE` = 'c' where `ID` = '1' and `NOTE` = 'b';")
        .commit();

    assertThat(capture.read()).containsExactly("UPDATE ITEM [1, null] [1, b]");

    // Here NULL is a default, which the update writes into the row.
    server.begin().on(item, "alter table item add (qty number default 7 not null);").commit();
    server
        .begin()
        .at(1)
        .on(item, "update @ set `QTY` = '7' where `ID` = '1' and `NOTE` = 'b' and `QTY` IS NULL;")
        .undoing(1)
        .on(item, "update @ set `QTY` = '7';")
        .commit();

    assertThat(capture.read()).singleElement().asString().startsWith("DDL");
  }

  @Test
  void aChangeThatTheSurveyMissesArrivesHoweverLateItCommits() {
    capture.begin(new Begin.Now());
    Transaction slow =
        server.begin().with(Map.of(ScriptedRedo.COMPLETE_AT, 1_000_000L)).on(item, insert(1));
    assertThat(capture.read()).isEmpty();
    synchronized (server.script) {
      server.redo.scn = 1_000_000;
      server.clock = server.clock.plusSeconds(3600);
      slow.commit();
    }

    assertThat(capture.read()).containsExactly(inserted(1));
  }

  @Test
  void commitsArriveInTheOrderOfTheirScnsHoweverLogMinerListsThem() {
    capture.begin(new Begin.Now());
    Transaction first = server.begin().on(item, insert(1));
    Transaction second = server.begin().on(item, insert(2));
    long scn = ++server.redo.scn;
    second.commit();
    Transaction ddl = server.begin().on(item, "alter table item add (qty number);");
    first.with(Map.of("SCN", scn, ScriptedRedo.LISTED_AT, server.redo.scn)).commit();
    ddl.commit();

    assertThat(capture.read())
        .map(line -> line.replaceAll(":.*", ""))
        .containsExactly(inserted(1), inserted(2), "DDL ITEM [AddColumn]");
  }

  @Test
  void aSurveyThatEndsAmongTheCommitsOfOneScnLosesNone() {
    capture.begin(new Begin.Now());
    Transaction twin = server.begin().on(item, insert(2));
    long shared = server.begin().on(item, insert(1)).commit();
    twin.with(Map.of("SCN", shared, ScriptedRedo.UNWRITTEN, true)).commit();

    assertThat(capture.read()).containsExactly(inserted(1) + "\n" + inserted(2));
  }

  @Test
  void aTransactionThatEndsUnseenIsLetGoOrIfItChangedRowsStopsTheExtract() {
    Map<String, Object> unseen = Map.of(ScriptedRedo.COMPLETE_AT, Long.MAX_VALUE);
    capture.begin(new Begin.Now());
    Transaction idle = server.begin();
    idle.with(unseen).commit();
    TestCluster.await("its redo is let go")
        .until(
            () -> capture.read().isEmpty() && RedoLogs.minedAfter(capture.position()) > idle.start);

    Transaction lost;
    synchronized (server.script) {
      lost = server.begin().on(item, insert(1));
      lost.with(unseen).commit();
    }
    assertThat(capture.abend()).contains("SOURCE_LOG_UNREADABLE", lost.xid(), "RELOAD");
  }

  @Test
  void numberedColumnsOfATableThatStoresItsKeyFirstAreNotGuessed() {
    capture.begin(new Begin.Now());
    server.script.always("gv\\$transaction|^select count\\(t.iot_type", 1);
    server.begin().on(item, "alter table item add primary key (note);").commit();
    server
        .begin()
        .with(Map.of("STATUS", 2, "INFO", "Dictionary Mismatch"))
        .on(item, "insert into @(`COL 1`,`COL 2`) values (HEXTORAW('41'),HEXTORAW('c102'));")
        .commit();

    assertThat(capture.abend()).contains("not stored in their order");
  }

  @Test
  void aStringThatIsLongOnlyInBytesIsReadFromTheTable() {
    server.script.always("max.c.data_length", 8000);
    server.script.always("^select 0, \"STORY\" from", 0, "two '' quotes");
    capture.begin(new Begin.Now());
    server.begin().on(item, "alter table item add (story varchar2(2000 char));").commit();
    server
        .begin()
        .on(item, "insert into @(`ID`,`NOTE`,`STORY`) values ('1',NULL,'two '' quotes');")
        .commit();
    assertThat(capture.read()).last().isEqualTo("INSERT ITEM [1, null, two '' quotes]");
  }
}
