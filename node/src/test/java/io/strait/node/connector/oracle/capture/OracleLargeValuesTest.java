package io.strait.node.connector.oracle.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.command.Begin;
import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.oracle.capture.ScriptedDictionary.Table;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** LOBs, and the other types of which the redo has only a part. */
class OracleLargeValuesTest extends ScriptedCapture {
  private static final String LOCATOR =
      "DECLARE \n loc_c CLOB; \n buf_c VARCHAR2(6174); \nBEGIN\n select `BODY` into loc_c from @ where `ID` = '1' for update;";
  private static final String PIECE =
      " buf_c := ' and more'; \n  dbms_lob.write(loc_c, 9, 6, buf_c);";
  private static final String AS_OF = "as of scn \\? where \"ID\" = \\?";

  private final Table doc = server.create("SHOP", "DOC", "ID NUMBER", "BODY CLOB");

  @Test
  void aLobIsTakenFromTheRedoIfThatHasItWholeAndElseFromTheTable() {
    server.script.always(AS_OF, 14, "EMPTY and more");
    capture.begin(new Begin.Now());
    server
        .begin()
        .at(0)
        .on(doc, "insert into @(`ID`,`BODY`) values ('1',EMPTY_CLOB());")
        .at(1)
        .on(doc, "update @ set `BODY` = 'EMPTY' where `ID` = '1';")
        .on(item, insert(1))
        .at(1)
        .on(doc, LOCATOR)
        .at(1)
        .on(doc, PIECE)
        .at(1)
        .on(doc, "")
        .undoing(1)
        .with(Map.of("OPERATION_CODE", 3))
        .on(doc, "")
        .commit();
    // A second call through one locator, which is undone by itself.
    server
        .begin()
        .at(1)
        .on(doc, LOCATOR)
        .at(0)
        .with(Map.of("OPERATION_CODE", 29))
        .on(doc, "dbms_lob.erase(loc_c, 2, 1);")
        .at(1)
        .on(doc, "")
        .at(1)
        .on(doc, PIECE)
        .at(1)
        .on(doc, "")
        .undoing(1)
        .with(Map.of("OPERATION_CODE", 3))
        .on(doc, "")
        .commit();
    server.begin().on(doc, "update @ set `ID` = '2' where `ID` = '1';").commit();

    assertThat(capture.read())
        .containsExactly(
            "INSERT DOC [1, EMPTY]\n" + inserted(1),
            "UPDATE DOC [1, <absent>] [1, EMPTY and more]",
            "UPDATE DOC [1, <absent>] [2, <absent>]");
  }

  @Test
  void aLobThatTheSourceNoLongerHasReloadsItsTableAndOneThatItHidesStopsTheExtract() {
    server.script.on(
        AS_OF,
        (sql, given) -> {
          throw new SQLException("ORA-01555", "72000", 1555);
        });
    capture.begin(new Begin.Now());
    server.begin().at(1).on(doc, LOCATOR).on(item, insert(1)).at(1).on(doc, LOCATOR).commit();
    assertThat(capture.read())
        .containsExactly("DDL DOC [Rewritten]: ID number, BODY clob\n" + inserted(1));

    server.script.always(AS_OF);
    server.begin().at(1).on(doc, LOCATOR).commit();
    assertThat(capture.abend()).contains("does not show the row");
    server.script.always(AS_OF, Long.MAX_VALUE, "");
    assertThat(capture.abend()).contains("ROW_TOO_LARGE");
  }

  @Test
  void aLongStringInTheKeyIsRefused() {
    server.create("SHOP", "PATH", "NAME VARCHAR2(5000)");

    assertThat(capture.findings()).singleElement().asString().contains("its key has a long string");
  }

  @Test
  void xmlJsonLongAndLongStringsAreReadFromTheTable() {
    Table odd =
        server.create(
            "SHOP",
            "ODD",
            "ID NUMBER",
            "X XMLTYPE",
            "J JSON",
            "S VARCHAR2(8000)",
            "N NUMBER",
            "L LONG");
    Map<String, Object> today =
        new TreeMap<>(
            Map.of("X", "<x/>", "J", "[1]", "S", "it's", "N", BigDecimal.ONE, "L", "long"));
    server.script.on(
        "^select 0, (.*) from .*" + AS_OF,
        (sql, given) ->
            Script.Result.row(
                Stream.concat(
                        Stream.of(0),
                        Pattern.compile("\"(\\w)\"")
                            .matcher(sql.group(1))
                            .results()
                            .map(name -> name.group(1))
                            .distinct()
                            .map(today::get))
                    .toArray()));
    String where = " where `ID` = '1' and `N` = '1'";
    capture.begin(new Begin.Now());
    server
        .begin()
        .at(0)
        .on(
            odd,
            "insert into @(`ID`,`J`,`S`,`N`,`L`) values ('1',Unsupported Type,EMPTY_CLOB(),'1',NULL);")
        .at(0)
        .on(odd, "XML DOC BEGIN:  select `X` from @" + where)
        .at(1)
        .on(odd, "update @ set `S` = 'it's'" + where + ";")
        .commit();
    server
        .begin()
        .at(0)
        .with(Map.of("OPERATION_CODE", 91))
        .on(
            odd,
            "DECLARE \n BEGIN\n Stmt := '"
                + ("update @ set `S` = :lob" + where).replace("'", "''")
                + "';\n")
        .at(1)
        .on(odd, "")
        .at(0)
        .with(Map.of("OPERATION_CODE", 68))
        .on(odd, "update @ a set a.`X` = XMLType(:1) " + where.replace(" `", " a.`") + ";")
        .at(1)
        .on(odd, "")
        .commit();
    // A text that looks like a second assignment.
    server.begin().on(odd, "update @ set `S` = 'a', `N` = '666'" + where + ";").commit();

    String before = "UPDATE ODD [1, <absent>, <absent>, <absent>, 1, <absent>] ";
    assertThat(capture.read())
        .containsExactly(
            "INSERT ODD [1, <x/>, [1], it's, 1, long]",
            before
                + "[1, <absent>, <absent>, it's, 1, <absent>]\n"
                + before
                + "[1, <x/>, <absent>, <absent>, 1, <absent>]",
            before + "[1, <x/>, [1], it's, 1, long]");
  }

  @Test
  void jsonAndAClobThatTheRedoHasAsBytesAreReadFromTheTable() {
    Table form = server.create("SHOP", "FORM", "ID NUMBER", "BODY JSON");
    server.script.always(AS_OF, 3, "[1]");
    capture.begin(new Begin.Now());
    server
        .begin()
        .at(0)
        .on(form, "insert into @(`ID`,`BODY`) values ('1',/* JSON */ EMPTY_BLOB());")
        .at(1)
        .on(form, "update @ set `BODY` = /* JSON */ HEXTORAW('ff4a5a01') where `ID` = '1';")
        .commit();
    server
        .begin()
        .on(doc, "update @ set `BODY` = HEXTORAW('005b0031005d') where `ID` = '1';")
        .commit();

    assertThat(capture.read())
        .containsExactly("INSERT FORM [1, [1]]", "UPDATE DOC [1, <absent>] [1, [1]]");
  }
}
