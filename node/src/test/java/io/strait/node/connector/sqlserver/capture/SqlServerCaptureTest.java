package io.strait.node.connector.sqlserver.capture;

import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.AFTER;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.BEFORE;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.DELETE;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.INSERT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.command.Begin;
import io.strait.config.names.Lsn;
import io.strait.node.connector.debezium.DebeziumTask;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.jdbc.apply.NewTable;
import io.strait.node.connector.sqlserver.apply.SqlServerDdl;
import io.strait.node.connector.sqlserver.apply.SqlServerTypes;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Change;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Field;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Table;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.Source;
import io.strait.node.support.fault.Code;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Debezium's own SQL Server connector, over a scripted connection. */
class SqlServerCaptureTest extends ScriptedCdc {
  private final Table item = server.create("dbo", "item", Field.whole("id"), Field.whole("n"));

  @Test
  void valuesAreExactAndTheSameInTheLogAsInALoad() {
    Table all =
        server.create(
            "dbo",
            "all, [types]",
            Field.whole("id"),
            new Field("flag", "bit", 1, 1, 0, Types.BIT),
            new Field("exact", "decimal", 17, 38, 10, Types.DECIMAL),
            new Field("ratio", "real", 4, 24, 0, Types.REAL),
            new Field("day", "date", 3, 10, 0, Types.DATE),
            new Field("clock", "time", 5, 16, 7, Types.TIME),
            new Field("wall", "datetime2", 8, 27, 7, Types.TIMESTAMP),
            new Field("instant", "datetimeoffset", 10, 34, 7, -155),
            new Field("guid", "uniqueidentifier", 16, 0, 0, Types.CHAR),
            new Field("raw", "varbinary", 8, 0, 0, Types.VARBINARY),
            new Field("tran_id", "hierarchyid", 892, 0, 0, Types.VARBINARY),
            Field.narrow("quote", ScriptedSqlServer.COLLATION),
            new Field("body", "nvarchar", -1, 0, 0, Types.LONGNVARCHAR));
    Object[] row = {
      1,
      true,
      new BigDecimal("-1234567890123456789012345678.0000000001"),
      0.1f,
      LocalDate.of(1582, 10, 10),
      LocalTime.parse("23:59:59.9999999"),
      LocalDateTime.parse("9999-12-31T23:59:59.9999999"),
      OffsetDateTime.parse("1969-12-31T20:00:00.5-03:00"),
      "0E984725-C51C-4BF4-9960-E1C80E27ABA0",
      new byte[] {0, -1},
      new byte[] {0x58},
      "â€\u009d",
      "🎈 __debezium_unavailable_value"
    };
    Object[] empty = new Object[row.length];
    empty[0] = 2;
    server.script.on(
        "^select \\[id].*cast.\\[tran_id] as varbinary.*cast.\\[quote] as nvarchar.* from \\[dbo].\\[all, \\[types]]]$",
        (sql, given) ->
            new Script.Result(
                List.of(),
                all.fields().stream().map(Field::jdbcType).toList(),
                List.<Object[]>of(row)));
    capture.begin(new Begin.Now());

    long inserted = server.commit(Change.of(all, 1, INSERT, row));
    server.commit(Change.of(all, 1, BEFORE, empty), Change.of(all, 1, AFTER, empty));

    String expected =
        "INSERT all, [types] [1, t, -1234567890123456789012345678.0000000001, 0.1, 1582-10-10,"
            + " 23:59:59.9999999, 9999-12-31 23:59:59.9999999, 1969-12-31 20:00:00.5-03:00,"
            + " 0e984725-c51c-4bf4-9960-e1c80e27aba0, \\x00ff, \\x58, â€\u009d, 🎈 __debezium_unavailable_value]";
    String nulls = " [2" + ", null".repeat(11);
    assertThat(capture.read())
        .containsExactly(
            expected, "UPDATE all, [types]" + nulls + ", <absent>]" + nulls + ", null]");
    assertThat(capture.begins.get(0).csn()).isEqualTo(inserted);
    assertThat(capture.begins.get(0).commitMicros())
        .isEqualTo(1000 * ScriptedSqlServer.COMMITTED.toEpochMilli());
    assertThat(capture.load(all.name())).containsExactly(expected);
    assertThat(capture.cut()).isGreaterThan(capture.position().csn());
  }

  @Test
  void everyPositionResumesWithJustTheTransactionsAfterIt() {
    Table other = server.create("dbo", "other", Field.whole("id"));
    capture.begin(new Begin.Now());
    server.commit(
        Change.of(item, 1, INSERT, 1, 0),
        Change.of(other, 2, INSERT, 7),
        Change.of(item, 3, INSERT, 2, 0));
    // As when one statement shifts all keys: the sequence values go backwards.
    server.commit(
        Change.of(item, 1, DELETE, 1, 0),
        Change.of(item, 2, DELETE, 2, 0),
        Change.of(item, 1, INSERT, 2, 0),
        Change.of(item, 2, INSERT, 3, 0));
    server.commit(Change.of(item, 1, BEFORE, 3, 0), Change.of(item, 1, AFTER, 4, 9));
    List<String> expected =
        List.of(
            "INSERT item [1, 0]\nINSERT other [7]\nINSERT item [2, 0]",
            "DELETE item [1, 0]\nDELETE item [2, 0]\nINSERT item [2, 0]\nINSERT item [3, 0]",
            "UPDATE item [3, 0] [4, 9]");

    assertThat(capture.read()).isEqualTo(expected);
    for (int done = 1; done <= expected.size(); done++) {
      capture.resumeAt(capture.positions.get(done - 1));
      assertThat(capture.read()).isEqualTo(expected.subList(done, expected.size()));
    }
  }

  @Test
  void aTransactionOfManyBatchesArrivesWholeAndOnceThoughTheConnectionBreaksInIt() {
    capture.begin(new Begin.Now());
    int rows = 3 * DebeziumTask.BATCH;
    server.commit(
        IntStream.range(0, rows)
            .mapToObj(i -> Change.of(item, i + 1, INSERT, i, 0))
            .toArray(Change[]::new));
    server.loseConnectionAfter(rows - 100);
    server.recoverFor(1);

    assertThat(capture.read())
        .containsExactly(
            IntStream.range(0, rows)
                .mapToObj(i -> "INSERT item [" + i + ", 0]")
                .collect(Collectors.joining("\n")));
    assertThat(capture.retried)
        .containsExactly(Code.DATABASE_UNAVAILABLE, Code.DATABASE_UNAVAILABLE);
  }

  @Test
  void aCleanUpThatOvertakesARunningExtractStopsItUntilItIsMoved() {
    capture.begin(new Begin.Now());
    assertThat(capture.read()).isEmpty();
    long kept;
    synchronized (server.script) {
      server.commit(Change.of(item, 1, INSERT, 1, 0));
      kept = server.commit(Change.of(item, 1, INSERT, 2, 0));
      server.meanwhile(cdc -> cdc.scan(2));
      server.meanwhile(cdc -> cdc.cleanUpBefore(kept));
    }

    assertThat(capture.abend()).contains("SOURCE_LOG_PURGED", "with LSN " + Lsn.format(kept));
    assertThatThrownBy(() -> capture.begin(new Begin.AtCsn(kept - 1)))
        .hasMessageContaining("only from LSN " + Lsn.format(kept));
    capture.begin(new Begin.AtCsn(kept));

    assertThat(capture.notes)
        .last()
        .asString()
        .contains("before LSN " + Lsn.format(kept) + " is lost");
    assertThat(capture.oldestLog()).isEqualTo("change tables from LSN " + Lsn.format(kept));
    assertThat(capture.read()).containsExactly("INSERT item [2, 0]");
  }

  @Test
  void aNewColumnAndANewTableGetCaptureInstancesAndAreLoaded() {
    capture.begin(new Begin.Now());
    assertThat(capture.read()).isEmpty();
    server.addColumn(item, Field.whole("more"));
    server.commit(Change.of(item, 1, INSERT, 1, 0, 5));
    Table fresh = server.create("dbo", "fresh", Field.whole("id"));

    assertThat(capture.align()).isTrue();
    List<String> read = new ArrayList<>(capture.read());
    server.commit(Change.of(item, 1, INSERT, 2, 0, 6), Change.of(fresh, 2, INSERT, 1));
    read.addAll(capture.read());

    assertThat(String.join("\n", read))
        .isEqualTo(
            """
            INSERT item [1, 0]
            JOINED fresh
            DDL item [AddColumn, Rewritten]: id int, n int, more int
            INSERT item [2, 0, 6]
            INSERT fresh [1]""");
  }

  @Test
  void aDroppedColumnEndsAtItsCommitAndIsLoadedIfItComesBack() {
    capture.begin(new Begin.Now());
    assertThat(capture.read()).isEmpty();
    server.commit(Change.of(item, 1, INSERT, 1, null), Change.of(item, 2, INSERT, 2, 7));
    server.alter(
        item, "/* n */ ALTER TABLE dbo.item DROP COLUMN IF EXISTS [N]", fields -> fields.remove(1));
    server.commit(Change.of(item, 1, INSERT, 3, null));
    server.addColumn(item, Field.whole("n"));
    server.commit(Change.of(item, 1, DELETE, 2, null));
    assertThat(capture.align()).isTrue();

    assertThat(capture.read())
        .containsExactly(
            "INSERT item [1, null]\nINSERT item [2, 7]",
            "DDL item [DropColumn]: id int\nINSERT item [3]",
            "DELETE item [2]",
            "DDL item [AddColumn, Rewritten]: id int, n int");
  }

  @Test
  void whatIsMissingIsNamedWithItsRemedy() {
    server.create("dbo", "odd", Field.whole("id"), new Field("v", "sql_variant", 8016, 0, 0, 0));
    server.create("dbo", "doc", Field.whole("id"), new Field("v", "xml", -1, 0, 0, 0));
    server.script.always(
        "EngineEdition", 3, false, 0, false, false, "strait", 65536, true, false, "shop");
    server.script.always("dm_server_services", 1);

    assertThat(String.join("\n", capture.findings()))
        .contains(
            "primary replica",
            "sp_cdc_enable_db",
            "db_owner ADD MEMBER [strait]",
            "Start the Agent",
            "max text repl size",
            "ALLOW_SNAPSHOT_ISOLATION",
            "has the type sql_variant");
  }

  @Test
  void aRestoredDatabaseIsNoticed() {
    capture.begin(new Begin.Now());
    server.script.always("family_guid", "family/another fork");

    assertThat(capture.abend()).contains("SOURCE_HISTORY_CHANGED");
  }

  @Test
  void amazonRdsGetsItsOwnRemedies() {
    server.create("dbo", "doc", Field.whole("id"), new Field("v", "xml", -1, 0, 0, 0));
    server.script.always(
        "EngineEdition", 2, false, 1, true, true, "strait", 65536, true, true, "o'shop");
    server.script.always("dm_server_services", 1);

    assertThat(capture.findings())
        .satisfiesExactly(
            cdc -> assertThat(cdc).endsWith("EXEC msdb.dbo.rds_cdc_enable_db N'o''shop'"),
            lobs -> assertThat(lobs).contains("parameter group"));
  }

  @Test
  void anotherSqlServerGetsTheIdentityColumn() {
    server.script.always("seed_value as numeric", "dbo", "item", "id", "identity(10,-5)");
    TableName name = Rows.name("dbo.item");
    SqlServerTypes types = new SqlServerTypes();

    NewTable table =
        NewTable.of(
            capture.source.shapes(List.of(name)).get(0), name, SqlServerVendor.ENGINE, types);

    assertThat(
            new SqlServerDdl(new SqlServerVendor(), types)
                .create(table, List.of(), false)
                .statement())
        .isEqualTo(
            "create table [dbo].[item] ([id] int identity(10,-5) not null, [n] int null, primary key ([id]))");
  }

  @Test
  void whatCdcWouldDamageOrDoesNotTakeIsRefused() {
    server.create(
        "dbo",
        "names",
        Field.whole("id"),
        Field.narrow("exact", "Latin1_General_BIN2"),
        Field.narrow("han", "Chinese_PRC_CI_AI"));
    server.script.on(
        "is_memory_optimized",
        (sql, given) -> Script.Result.row(given.contains(item.id()) ? "is memory-optimized" : ""));

    assertThat(capture.findings())
        .satisfiesExactly(
            kind -> assertThat(kind).contains("dbo.item", "is memory-optimized"),
            page -> assertThat(page).contains("column han", "Chinese_PRC_CI_AI", "nvarchar"));
  }

  @Test
  void aRunningCaptureStopsOnceACodePageDiffers() {
    server.create(
        "dbo", "names", Field.whole("id"), Field.narrow("name", ScriptedSqlServer.COLLATION));
    capture.begin(new Begin.Now());
    server.script.always("collationproperty", 0);

    assertThat(capture.abend()).contains("SOURCE_TABLE_REFUSED", "another code page");
  }

  @Test
  void rowsAndValuesThatAQueryWouldNotSeeAreNotLoaded() {
    String exempting =
        "CREATE FUNCTION f(@t int) RETURNS TABLE AS RETURN SELECT 1 AS ok\nWHERE IS_MEMBER('db_owner') = 1 OR @t = 7";
    for (String function :
        List.of(exempting.replace(" OR ", " AND "), "/* " + exempting + " */", "")) {
      server.script.always("security_predicates", item.id(), "tenants", "[dbo].[f]", function);
      assertThat(capture.findings())
          .singleElement()
          .asString()
          .contains("tenants can hide rows of dbo.item", "[dbo].[f]");
      assertThatThrownBy(() -> capture.load("item")).hasMessageContaining("can hide rows");
    }
    server.script.always("security_predicates", item.id(), "tenants", "[dbo].[f]", exempting);
    assertThat(capture.findings()).isEmpty();

    server.script.always("masked_columns", item.id(), "n", "[reader]");
    assertThatThrownBy(() -> capture.load("item"))
        .hasMessageContaining("column n of dbo.item masked");
  }

  @Test
  void nullInPlaceOfAnAddedDefaultNeverReachesTheTrail() {
    Table stock = server.create("dbo", "stock", Field.whole("id"), Field.whole("n").required(true));
    Table heap = server.create("dbo", "heap", Field.whole("id"), Field.whole("n").required(true));
    capture.begin(new Begin.Now());
    server.commit(Change.of(stock, 1, BEFORE, 1, null), Change.of(stock, 1, AFTER, 1, 7));
    server.commit(Change.of(stock, 1, BEFORE, 2, null), Change.of(stock, 1, AFTER, 3, null));
    server.commit(Change.of(stock, 1, DELETE, 3, null));
    server.alter(
        stock,
        "ALTER TABLE stock ALTER COLUMN n ADD MASKED WITH (FUNCTION = 'default()')",
        fields -> {});
    server.commit(Change.of(stock, 1, DELETE, 4, null));
    server.alter(
        stock,
        "alter table stock alter column [N] int",
        fields -> fields.set(1, fields.get(1).required(false)));
    server.commit(Change.of(stock, 1, BEFORE, 1, 7), Change.of(stock, 1, AFTER, 1, null));

    assertThat(capture.read())
        .containsExactly(
            "UPDATE stock [1, <absent>] [1, 7]",
            "UPDATE stock [2, <absent>] [3, <absent>]",
            "DELETE stock [3, <absent>]",
            "DELETE stock [4, <absent>]",
            "DDL stock [SetNotNull]: id int, n int\nUPDATE stock [1, 7] [1, null]");

    server.commit(Change.of(heap, 1, DELETE, 1, null));
    assertThat(capture.abend()).contains("VALUE_DOES_NOT_FIT", "n in dbo.heap", "REBUILD");
  }

  @Test
  void aCleanUpBetweenTwoChangeTablesLetsNoPartOfATransactionThrough() {
    Table other = server.create("dbo", "other", Field.whole("id"));
    capture.begin(new Begin.Now());
    assertThat(capture.read()).isEmpty();
    capture.resumeAt(capture.position());
    server.commit(Change.of(item, 1, INSERT, 1, 0), Change.of(other, 2, INSERT, 1));
    long kept = server.commit(Change.of(item, 1, INSERT, 2, 0));
    server.meanwhile(cdc -> cdc.afterNextRows(() -> cdc.cleanUpBefore(kept)));

    assertThat(capture.abend()).contains("SOURCE_LOG_PURGED");
    assertThat(capture.begins).isEmpty();
  }

  @Test
  void aCaptureInstanceStaysUntilTheTrailHasTheSwitchToTheNext() {
    capture.begin(new Begin.Now());
    server.addColumn(item, Field.whole("a"));
    assertThat(capture.read()).isEmpty();
    capture.resumeAt(capture.position());
    assertThat(capture.align()).isTrue();
    // An idle connector stops just short of the last marker, whose transaction makes the switch.
    capture.resumeAt(new Position(server.commit() - ChangeTables.BETWEEN_COMMITS, ""));
    try (Source stream = capture.source.read("capture", capture.position())) {
      stream.release(capture.position());
    }
    server.addColumn(item, Field.whole("b"));

    assertThat(capture.align()).isFalse();
    assertThat(capture.read())
        .containsExactly("DDL item [AddColumn, Rewritten]: id int, n int, a int");
  }

  @Test
  void sequencesAndIdentitiesAreReadThoughOneIsLocked() {
    server.script.on(
        "sql_expression_dependencies",
        (sql, given) ->
            Script.Result.of(
                Stream.of(
                    new Object[] {1, 7, "dbo", "invoice_no", null, null, null},
                    new Object[] {1, 8, "other", "unwanted", null, null, null},
                    new Object[] {2, 5, "dbo", "busy_id_seq", "dbo", "busy", "id"},
                    new Object[] {2, 6, "dbo", "item_id_seq", "dbo", "item", "id"})));
    server.script.on(
        "identity_columns where object_id in \\((.*)\\)",
        (sql, given) -> {
          if (sql.group(1).contains("5")) {
            throw new SQLException("Lock request time out period exceeded.", "S0001", 1222);
          }
          return Script.Result.of(
              Stream.of(sql.group(1).split(", ", -1)).map(id -> new Object[] {id, id + "00", 1}));
        });
    capture.begin(new Begin.Now());
    long end = capture.source.barrier("capture");

    try (SequenceReader reader = capture.source.openSequences("capture").orElseThrow()) {
      assertThat(reader.read(reader.list("dbo"::equals), true))
          .isEqualTo(
              new SequenceReader.Reading(
                  end,
                  List.of(
                      new SequenceValue(Rows.name("dbo.invoice_no"), List.of(), 700, true, 700),
                      new SequenceValue(
                          Rows.name("dbo.item_id_seq"),
                          List.of(new SequenceValue.Use(Rows.name("dbo.item"), "id")),
                          600,
                          true,
                          600))));
    }
  }
}
