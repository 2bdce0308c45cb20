package io.strait.node.connector.sqlserver.capture;

import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.AFTER;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.BEFORE;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.DELETE;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.INSERT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.command.Begin;
import io.strait.config.names.Lsn;
import io.strait.node.connector.debezium.Capture;
import io.strait.node.connector.debezium.DebeziumTask;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.debezium.model.ModelRun;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Change;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Field;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Table;
import io.strait.node.support.fault.Code;
import java.math.BigDecimal;
import java.nio.file.Path;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debezium's own SQL Server connector, over a scripted connection. */
class SqlServerCaptureTest {
  private final ScriptedSqlServer server = new ScriptedSqlServer();
  private final Table item = server.create("dbo", "item", Field.whole("id"), Field.whole("n"));
  private Capture capture;

  @BeforeEach
  void connect(@TempDir Path folder) throws SQLException {
    capture = new Capture(folder, "dbo.*", server::dialect);
  }

  @AfterEach
  void close() {
    capture.close();
    assertThat(server.script.unscripted()).isEmpty();
  }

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
      "🎈 __debezium_unavailable_value"
    };
    Object[] empty = new Object[row.length];
    empty[0] = 2;
    server.script.on(
        "^select \\[id].* from \\[dbo].\\[all, \\[types]]]$",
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
            + " 23:59:59.9999999, 9999-12-31 23:59:59.9999999, 1969-12-31 23:00:00.5+00,"
            + " 0e984725-c51c-4bf4-9960-e1c80e27aba0, \\x00ff, 🎈 __debezium_unavailable_value]";
    String nulls = " [2" + ", null".repeat(9);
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

    assertThat(capture.read())
        .containsExactly(
            IntStream.range(0, rows)
                .mapToObj(i -> "INSERT item [" + i + ", 0]")
                .collect(Collectors.joining("\n")));
    assertThat(capture.retried).containsExactly(Code.DATABASE_UNAVAILABLE);
  }

  @Test
  void aCleanUpThatOvertakesARunningExtractStopsItUntilItIsMoved() {
    capture.begin(new Begin.Now());
    assertThat(capture.read()).isEmpty();
    long kept;
    synchronized (server.script) {
      server.commit(Change.of(item, 1, INSERT, 1, 0));
      kept = server.commit(Change.of(item, 1, INSERT, 2, 0));
      server.cleanUpBefore(kept);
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
    server.dropColumn(item, "/* n */ ALTER TABLE dbo.item DROP COLUMN IF EXISTS [N]");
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
    server.script.always("EngineEdition", 3, false, 0, false, false, "strait", 65536, true);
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
  void randomTransactionsArriveWholeOnceAndInOrder() {
    ModelRun.check(new ModelledSqlServer(server), capture.source, "model.*", 300);
  }
}
