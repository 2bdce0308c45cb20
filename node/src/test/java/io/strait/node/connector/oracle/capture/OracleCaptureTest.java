package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.command.Begin;
import io.strait.config.rules.Origins;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.oracle.capture.ScriptedDictionary.Table;
import io.strait.node.connector.oracle.capture.ScriptedOracle.Transaction;
import io.strait.persistence.change.Position;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a capture makes of the redo. */
class OracleCaptureTest extends ScriptedCapture {
  private static final String LOCATOR =
      "DECLARE \n loc_c CLOB; \n buf_c VARCHAR2(6174); \nBEGIN\n select `BODY` into loc_c from @ where `ID` = '1' for update;";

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
}
