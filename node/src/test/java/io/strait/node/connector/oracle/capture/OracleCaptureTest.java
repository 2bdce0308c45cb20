package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.command.Begin;
import io.strait.config.names.TablePatterns;
import io.strait.config.rules.Origins;
import io.strait.node.connector.debezium.Capture;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.node.connector.oracle.capture.ScriptedOracle.Table;
import io.strait.node.connector.oracle.capture.ScriptedOracle.Transaction;
import io.strait.node.spi.table.Selection;
import io.strait.node.testing.Rows;
import io.strait.node.testing.TestCluster;
import io.strait.persistence.change.Position;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Debezium's own Oracle connector, with its parsers, over a scripted connection. Each statement
 * that Strait sends on the way must fit Debezium's PL/SQL grammar.
 */
class OracleCaptureTest {
  private static final String LOCATOR =
      "DECLARE \n loc_c CLOB; \n buf_c VARCHAR2(6174); \nBEGIN\n select `BODY` into loc_c from @ where `ID` = '1' for update;";

  private final ScriptedOracle server = new ScriptedOracle();
  private final Table item =
      server.create("SHOP", "ITEM", "ID NUMBER(10,0)", "NOTE VARCHAR2(4000)");
  private Capture capture;

  @BeforeEach
  void connect(@TempDir Path folder) throws SQLException {
    capture = new Capture(folder, "SHOP.*", server::dialect);
  }

  @AfterEach
  void close() {
    capture.close();
    assertThat(server.script.unscripted()).isEmpty();
    // The connector writes its own in capitals. The grammar knows no number as a session's setting.
    assertThat(server.script.sent())
        .filteredOn(sql -> sql.matches("(?s)([a-z]|ALTER ).*"))
        .filteredOn(sql -> !OracleGrammar.accepts(sql.replace("timeout = 1", "timeout = '1'")))
        .isEmpty();
  }

  @AfterAll
  static void noConnectorLeavesAThreadBehind() {
    TestCluster.await("the connectors have ended")
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .map(Thread::getName)
                    .noneMatch(name -> name.startsWith("debezium-")));
  }

  private static String insert(int id) {
    return "insert into @(`ID`,`NOTE`) values ('" + id + "',NULL);";
  }

  private static String inserted(int id) {
    return "INSERT ITEM [" + id + ", null]";
  }

  @Test
  void valuesAreExactAsTextAsStoredBytesAndInALoad() {
    Table all =
        server.create(
            "SHOP",
            "ALL_TYPES",
            "A NUMBER",
            "B NUMBER(8,2)",
            "C BINARY_DOUBLE",
            "D DATE",
            "E TIMESTAMP(,9)",
            "F TIMESTAMP WITH TIME ZONE(,6)",
            "G TIMESTAMP WITH LOCAL TIME ZONE(,6)",
            "H INTERVAL DAY TO SECOND(2,9)",
            "I INTERVAL YEAR TO MONTH(2,0)",
            "J RAW(8)",
            "K NVARCHAR2(9)");
    server.script.always(
        "^select \"A\".* from \"SHOP\".\"ALL_TYPES\" as of scn \\d+$",
        new BigDecimal("-0.5"),
        new BigDecimal("1.5"),
        Double.NEGATIVE_INFINITY,
        "-0044-03-15 12:00:00.000000000",
        " 9999-12-31 23:59:59.999999999",
        " 2021-11-07 06:30:00.000000000",
        " 2021-01-01 00:00:00.000000000",
        "-01 02:03:04.123456789",
        "-01-02",
        new byte[] {0, -1},
        "é'\\");
    capture.begin(new Begin.Now());

    server
        .begin()
        .on(
            all,
            "insert into @(`A`,`B`,`C`,`D`,`E`,`F`,`G`,`H`,`I`,`J`,`K`) values ('-.5','1.5','-Inf',"
                + "TO_DATE('-0044-03-15 12:00:00', 'SYYYY-MM-DD HH24:MI:SS'),"
                + "TO_TIMESTAMP(' 9999-12-31 23:59:59.999999999'),"
                + "TO_TIMESTAMP_TZ(' 2021-11-07 01:30:00.000000000 -05:00'),"
                + "TO_TIMESTAMP_TZ(' 2021-01-01 00:00:00.'),TO_DSINTERVAL('-01 02:03:04.123456789'),"
                + "TO_YMINTERVAL('-01-02'),HEXTORAW('00ff'),UNISTR('\\00E9''\\005C'));")
        .commit();
    // As LogMiner shows a row once the table has been altered again.
    List<String> stored =
        List.of(
            "3f3366",
            "c10233",
            "000fffffffffffff",
            "6438030f0d0101",
            "c7c70c1f183c3c3b9ac9ff",
            "78790b07071f01000000000f3c",
            "78790101030101",
            "7fffffff3a393878a432eb",
            "7fffffff3a",
            "00ff",
            "00e90027005c");
    server
        .begin()
        .with(
            Map.of(
                "STATUS",
                2,
                "INFO",
                "Dictionary Version Mismatch",
                "SEG_OWNER",
                "UNKNOWN",
                "TABLE_NAME",
                "OBJ# 7001"))
        .on(
            all,
            IntStream.rangeClosed(1, stored.size())
                    .mapToObj(i -> "`COL " + i + "`")
                    .collect(
                        Collectors.joining(",", "insert into `UNKNOWN`.`OBJ# 7001`(", ") values "))
                + stored.stream()
                    .collect(Collectors.joining("'),HEXTORAW('", "(HEXTORAW('", "'));")))
        .commit();

    String expected =
        "INSERT ALL_TYPES [-0.5, 1.50, -Infinity, 0044-03-15 12:00:00 BC, 9999-12-31 23:59:59.999999999,"
            + " 2021-11-07 06:30:00+00, 2021-01-01 00:00:00+00, -1 days -02:03:04.123456789,"
            + " -1 years -2 mons, \\x00ff, é'\\]";
    assertThat(capture.read()).containsExactly(expected, expected);
    assertThat(capture.begins.get(0).commitMicros())
        .isEqualTo(1000 * ScriptedOracle.COMMITTED.toEpochMilli());
    assertThat(capture.load("ALL_TYPES")).containsExactly(expected);
    assertThat(server.script.sent()).anyMatch(sql -> sql.contains("NLS_DATE_FORMAT = 'SYYYY-"));
  }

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
            Literals.MARK,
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
              "insert into `T`(`ID`,`NOTE`) values ('1',%s);",
              "update `T` set `NOTE` = %s, `ID` = '2' where `NOTE` = %<s and `ID` = '1';",
              "delete from `T` where `ID` = '2' and `NOTE` = %s;")) {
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
    server.busy = false;
    slow.with(Map.of("ROW_ID", "AAAR3sAAEAAAACXAAB"))
        .on(item, insert(6))
        .with(Map.of("ROW_ID", "AAAR3sAAEAAAACXAAB", "ROLLBACK", 1))
        .on(item, "delete from @ where ROWID = 'AAAR3sAAEAAAACXAAB';")
        .commit();
    read.addAll(capture.read());
    server.busy = true;

    assertThat(read).containsExactly(inserted(2), inserted(5) + "\n" + inserted(4), inserted(1));
    for (int done = 1; done <= read.size(); done++) {
      capture.resumeAt(capture.positions.get(done - 1));
      assertThat(capture.read()).isEqualTo(read.subList(done, read.size()));
    }
  }

  @Test
  void schemaChangesAreFollowedOnceThoughAnOpenTransactionMakesTheirRedoBeReadAgain() {
    Table other = server.create("SHOP", "OTHER", "ID NUMBER", "NOTE CHAR(1)");
    capture.begin(new Begin.Now());
    Transaction slow = server.begin().on(other, insert(9));
    server.begin().on(item, insert(1)).commit();
    server
        .beginAs("SYS", "")
        .on(item, "alter table item add (qty number(5) default 7 not null);")
        .commit();
    server.begin().on(item, "alter table item rename column note to remark;").commit();
    server.begin().on(item, "insert into @(`ID`,`REMARK`,`QTY`) values ('2','b','3');").commit();
    server.begin().on(item, "truncate table item;").commit();
    server.begin().on(item, "drop table item purge;").commit();
    slow.commit();

    String columns = "ID number(10,0), %s varchar2(4000 char), QTY number(5,0)";
    List<String> expected =
        List.of(
            inserted(1),
            "DDL ITEM [AddColumn, SetNotNull]: " + columns.formatted("NOTE"),
            "DDL ITEM [RenameColumn]: " + columns.formatted("REMARK"),
            "INSERT ITEM [2, b, 3]",
            "TRUNCATE ITEM",
            "DDL ITEM [DropTable]: " + columns.formatted("REMARK"),
            "INSERT OTHER [9, null]");
    assertThat(capture.read()).isEqualTo(expected);
  }

  @Test
  void rowsWithLobsKeepTheirOrderAndALobWrittenInPartIsReadWhole() {
    Table doc = server.create("SHOP", "DOC", "ID NUMBER", "BODY CLOB");
    server.script.always(
        "^select \"BODY\" from \"SHOP\".\"DOC\" as of scn \\? where \"ID\" = \\?",
        "EMPTY and more");
    capture.begin(new Begin.Now());
    String fresh = "insert into @(`ID`,`BODY`) values ('1',EMPTY_CLOB());";

    server
        .begin()
        .on(doc, fresh)
        .on(doc, "update @ set `BODY` = 'EMPTY' where `ID` = '1';")
        .on(item, insert(1))
        .commit();
    server
        .begin()
        .on(doc, LOCATOR)
        .on(doc, " buf_c := ' and more'; \n  dbms_lob.write(loc_c, 9, 6, buf_c);")
        .commit();
    server.begin().on(doc, "update @ set `ID` = '2' where `ID` = '1';").commit();

    assertThat(capture.read())
        .containsExactly(
            "INSERT DOC [1, EMPTY]\n" + inserted(1),
            "UPDATE DOC [1, <absent>] [1, EMPTY and more]",
            "UPDATE DOC [1, <absent>] [2, <absent>]");

    capture.resumeAt(capture.position());
    server
        .begin()
        .on(doc, fresh)
        .on(doc, "update @ set `ID` = '3' where `ID` = '1';")
        .on(doc, "update @ set `ID` = '1' where `ID` = '2';")
        .commit();
    assertThat(capture.abend()).contains("SOURCE_TABLE_REFUSED", "changed the key of a row");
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
  void openTransactionsStopTheirExtractBeforeTheyFillTheHeap() {
    int half = (int) Math.min(OpenTransactions.LIMIT / 4, Integer.MAX_VALUE);
    try (OpenTransactions first = new OpenTransactions(1);
        OpenTransactions second = new OpenTransactions(1)) {
      first.add("0a00010000000001", half);
      first.rollBack("0a000100ffffffff");
      first.add("0b", half);

      assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(i -> second.add("0c", half)))
          .hasMessageContainingAll("XID 0c", "-Xmx");
    }
  }

  @Test
  void whatIsMissingIsNamedWithItsRemedy() {
    server.create("SHOP", "ODD", "ID NUMBER", "A_NAME_OF_MORE_THAN_THIRTY_BYTES LONG");
    server.script.always(
        "select log_mode", "NOARCHIVELOG", "NO", "NO", "PHYSICAL STANDBY", "YES", "CDB$ROOT", 2);
    server.script.always("session_privs", "SELECT_CATALOG_ROLE");

    List<String> findings = capture.findings();

    assertThat(String.join("\n", findings))
        .contains(
            "RAC",
            "Data Guard",
            "ALTER DATABASE ARCHIVELOG",
            "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA",
            "root of a container database",
            "GRANT LOGMINING",
            "GRANT SELECT, FLASHBACK ON \"SHOP\".\"ITEM\"",
            "(ALL) COLUMNS",
            "has the type long",
            "more than 30 bytes");
  }

  @Test
  void addTrandataLogsAllColumns() {
    Selection shop = new Selection(TablePatterns.parseList("shop.item"), List.of());
    assertThat(capture.source.withWholeRows(shop)).isEmpty();

    assertThat(capture.source.logWholeRows(shop)).isEqualTo(Rows.names("SHOP.ITEM"));

    assertThat(capture.source.withWholeRows(shop)).isEqualTo(Rows.names("SHOP.ITEM"));
  }

  @Test
  void aSnapshotOfASourceWithNoCaptureIsNotTiedToTheLog() {
    assertThat(capture.cut()).isZero();
  }
}
