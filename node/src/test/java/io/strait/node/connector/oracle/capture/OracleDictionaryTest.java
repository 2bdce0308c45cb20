package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.command.Begin;
import io.strait.config.names.TablePatterns;
import io.strait.node.connector.debezium.Capture;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.node.connector.oracle.capture.ScriptedDictionary.Table;
import io.strait.node.connector.oracle.capture.ScriptedOracle.Transaction;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.table.Selection;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a capture makes of the dictionary: its checks, values and schema changes. */
class OracleDictionaryTest extends ScriptedCapture {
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
                + "TO_TIMESTAMP_TZ(' 2021-11-07 06:30:00.000000000 +00:00'),"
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
            "78790b07071f0100000000143c",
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
    assertThat(server.script.sent())
        .anyMatch(
            sql ->
                sql.contains("NLS_DATE_FORMAT = 'SYYYY-")
                    && sql.contains("NLS_NUMERIC_CHARACTERS = '.,'"));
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
  void whatIsMissingIsNamedWithItsRemedy() {
    server.create("SHOP", "ODD", "ID NUMBER", "A_NAME_OF_MORE_THAN_THIRTY_BYTES BFILE");
    server.script.always(
        "select log_mode", "NOARCHIVELOG", "NO", "NO", "PHYSICAL STANDBY", "YES", "CDB$ROOT");
    server.script.always("session_privs", "SELECT_CATALOG_ROLE");

    List<String> findings = capture.findings();

    assertThat(String.join("\n", findings))
        .contains(
            "FORCE LOGGING",
            "Data Guard",
            "ALTER DATABASE ARCHIVELOG",
            "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA",
            "root of a container database",
            "GRANT LOGMINING",
            "GRANT SELECT, FLASHBACK ON \"SHOP\".\"ITEM\"",
            "(ALL) COLUMNS",
            "has the type bfile",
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

  @Test
  void anOffsetIsKeptInTheLogAndInALoad() {
    Table zoned = server.create("SHOP", "ZONED", "ID NUMBER", "AT TIMESTAMP WITH TIME ZONE(,6)");
    server.script.always(
        "to_char\\(\"AT\", '[^']*TZH:TZM'\\) from",
        BigDecimal.ONE,
        " 2021-11-07 01:30:00.500000000 -03:30");
    capture.begin(new Begin.Now());
    server
        .begin()
        .on(
            zoned,
            "insert into @(`ID`,`AT`) values ('1',TO_TIMESTAMP_TZ(' 2021-11-07 01:30:00.500000 -03:30'));")
        .commit();

    assertThat(capture.read())
        .containsExactly("INSERT ZONED [1, 2021-11-07 01:30:00.5-03:30]")
        .isEqualTo(capture.load("ZONED"));
  }

  @Test
  void typesThatTheLogLacksAreLoaded() {
    server.create(
        "SHOP",
        "WIDE",
        "ID NUMBER",
        "X XMLTYPE",
        "J JSON",
        "L LONG RAW",
        "S VARCHAR2(32767)",
        "R RAW(9000)");
    server.script.always(
        "^select \"ID\", xmlserialize.*json_serialize.* from \"SHOP\".\"WIDE\"",
        BigDecimal.ONE,
        "<a/>",
        "{}",
        new byte[] {1},
        "s",
        new byte[] {2});

    assertThat(capture.findings()).isEmpty();
    assertThat(capture.load("WIDE")).containsExactly("INSERT WIDE [1, <a/>, {}, \\x01, s, \\x02]");
    // The grammar is older than this function.
    assertThat(server.script.sent())
        .allMatch(
            sql ->
                !sql.contains(" extended)")
                    || OracleGrammar.accepts(sql.replaceFirst("json_serialize.*?\\)", "1")));
    server.script.sent().removeIf(sql -> sql.contains(" extended)"));
  }

  @Test
  void amazonRdsIsGivenItsOwnProcedures() {
    server.script.always("'RDSADMIN'", 1);
    assertThat(capture.findings()).singleElement().asString().contains("non-CDB");

    server.script.always("'SID'|'SERVER_HOST'|select dbid|'CON_ID'\\) \\+ 0|count.*all_users", 0);
    server.script.always("select log_mode", "NOARCHIVELOG", "NO", "NO", "PRIMARY", "NO", "ORCL");
    assertThat(String.join("\n", capture.findings()))
        .contains(
            "backup retention",
            "alter_supplemental_logging",
            "force_logging",
            "archivelog retention hours")
        .doesNotContain("ALTER DATABASE");
  }

  @Test
  void whatTheParserMisreadsIsFollowed() {
    capture.begin(new Begin.Now());
    for (String change :
        List.of(
            "add (price number(*,2))",
            "move online update indexes",
            "add (n number generated always as identity)",
            "move partition p including rows where id > 1",
            "exchange partition for (1) with table stage update global indexes")) {
      server.begin().on(item, "alter table if exists item " + change + ";").commit();
    }

    assertThat(capture.read())
        .map(line -> line.replaceFirst(":.*4000 char\\),", ""))
        .containsExactly(
            "DDL ITEM [AddColumn] PRICE number(38,2)",
            "DDL ITEM [AddColumn, Rewritten] PRICE number(38,2), N number",
            "DDL ITEM [Rewritten] PRICE number(38,2), N number",
            "DDL ITEM [Rewritten] PRICE number(38,2), N number");
  }

  @Test
  void aByteThatTheCharacterSetLacksStopsALoad(
      @org.junit.jupiter.api.io.TempDir java.nio.file.Path folder) throws SQLException {
    server.script.always("^select \"ID\", \"NOTE\"", BigDecimal.ONE, "caf\uFFFD");
    assertThat(capture.load("ITEM")).hasSize(1);

    server.script.always("'CHAR_CS'", 1);
    try (Capture ascii = new Capture(folder, "SHOP.*", server::dialect)) {
      assertThatThrownBy(() -> ascii.load("ITEM"))
          .hasMessageContaining("no character of the database's character set");
    }
  }

  @Test
  void aTableWithNoGrantIsNamedUnlessItsSchemaIsGranted() throws SQLException {
    server.dictionary.ungranted.add(item);
    server.script.always("session_privs", "SELECT_CATALOG_ROLE");
    assertThat(capture.findings()).anyMatch(each -> each.contains("cannot read \"SHOP\".\"ITEM\""));

    Script later = new Script(23);
    new ScriptedDictionary(later);
    later.always("session_privs", "SELECT_CATALOG_ROLE");
    later.on(
        "session_schema_privs",
        (sql, given) ->
            Script.Result.of(
                Stream.of("SELECT", "FLASHBACK", "ALTER")
                    .map(right -> new Object[] {"SHOP", right + " ANY TABLE"})));
    CapturedTable table =
        new CapturedTable(1, new TableName("SHOP", "ITEM"), List.of(), List.of(), "", 0);
    assertThat(new OracleChecks(later.connect(), new OracleVendor(), "APP").of(List.of(table)))
        .noneMatch(each -> each.what().contains("ITEM"));
  }

  @Test
  void aPolicyStopsALoadUnlessTheLoginIsExempt() {
    server.script.always("^select \"ID\", \"NOTE\"");
    for (String view : List.of("from redaction_policies", "from dba_policies")) {
      server.script.always(view, "SHOP", "ITEM");
      assertThatThrownBy(() -> capture.load("ITEM")).hasMessageContaining("A policy on");
    }
    assertThat(String.join("\n", capture.findings()))
        .contains("GRANT EXEMPT ACCESS POLICY", "GRANT EXEMPT REDACTION POLICY");

    server.script.always("session_privs where privilege = ", 1);
    assertThat(capture.load("ITEM")).isEmpty();
  }

  @Test
  void sequencesAreReadWithTheirColumnsThoughNoneIsGranted() {
    BigDecimal one = BigDecimal.ONE;
    server.script.always("^select distinct sequence_owner", "SHOP");
    server.script.always(
        "data_default from dba_tab_columns", "ITEM", "ID", "\"SHOP\".\"ITEMS\".\"NEXTVAL\" ");
    server.script.always(
        "from dba_sequences s", "SHOP", "ITEMS", one, 1, one, BigDecimal.TEN, 0, null, null);
    server.script.always("^select sequence_name, last_number", "ITEMS", 41);

    try (SequenceReader reader = capture.source.openSequences("capture").orElseThrow()) {
      assertThat(reader.read(reader.list("SHOP"::equals), true).values())
          .containsExactly(
              new SequenceValue(
                  new TableName("SHOP", "ITEMS"),
                  List.of(new SequenceValue.Use(new TableName("SHOP", "ITEM"), "ID")),
                  41,
                  false,
                  41));
    }
  }

  @Test
  void theTableThatAPartitionIsExchangedWithIsReloadedThoughOnlyItIsCaptured() {
    Table partitioned = server.create("OTHER", "SALES", "ID NUMBER");
    server.script.always("ref_ptn");
    capture.begin(new Begin.Now());
    server
        .begin()
        .on(partitioned, "alter table sales exchange partition p with table shop.item;")
        .commit();

    assertThat(capture.read()).singleElement().asString().startsWith("DDL ITEM [Rewritten]");
  }

  @Test
  void aColumnOfALargeTypeCanBeAdded() {
    capture.begin(new Begin.Now());
    server
        .begin()
        .on(
            item,
            "alter table item add (x sys.xmltype, y xmltype, z `SYS`.`XMLTYPE`, j json, s varchar2(9000), l long raw);")
        .commit();

    assertThat(capture.read())
        .singleElement()
        .asString()
        .endsWith("X xmltype, Y xmltype, Z xmltype, J json, S varchar2(9000 char), L long raw");

    server.begin().on(item, "alter table item add (o shop.address);").commit();
    assertThat(capture.abend()).contains("has the type object");
  }

  @Test
  void unusedColumnsLoseTheirPlacesWhenTheyAreDropped() {
    CapturedTable.Field id =
        CapturedTable.Field.of("ID", "number", DataType.of(DataType.Kind.DECIMAL), false, true);
    CapturedTable.Field unused =
        new CapturedTable.Field(id.column().named("SYS_C00001_24010112:00:00$"), false, true);
    CapturedTable table =
        new CapturedTable(1, new TableName("SHOP", "T"), List.of(unused, id), List.of("ID"), "", 0);

    assertThat(
            RedoDdl.apply(table, "alter table t drop unused columns", null)
                .orElseThrow()
                .table()
                .fields())
        .containsExactly(id);
  }
}
