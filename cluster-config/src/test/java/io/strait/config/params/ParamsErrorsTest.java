package io.strait.config.params;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParamsErrorsTest {
  private static final String REPLICAT = "REPLICAT r\nUSERIDALIAS t\n";

  /** A slash between blanks is a line end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          e   | EXTRACT e / EXTRAIL aa                                | 2:1  | did you mean EXTTRAIL?
          e   | EXTRACT e / # note                                    | 2:1  | a comment begins with --
          e   | EXTRACT e / EXTRACT e                                 | 2:1  | second process
          e   | EXTRACT e / TABLE s.t;                                | 1:1  | add EXTTRAIL
          e   | EXTRACT e / EXTTRAIL aa                               | 2:1  | nothing feeds this trail
          e   | EXTRACT e / EXTTRAIL aa / TABLE orders;               | 3:7  | needs its schema
          e   | EXTRACT e / EXTTRAIL aa / TABLE a.b.c.d;              | 3:7  | at most three parts
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.t%;                 | 3:10 | the wildcard is *
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.“T”;                | 3:9  | straight quotes
          e   | EXTRACT e / EXTTRAIL aa / TABLE s."T;                 | 3:9  | never closed
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.a / TABLE s.b;      | 3:10 | no semicolon
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.a                   | 3:10 | no semicolon
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.a, s.b;             | 3:12 | its own statement
          e   | EXTRACT e / TABLE s.a; / EXTTRAIL aa / EXTTRAIL bb    | 2:1  | above every trail
          e   | EXTRACT e / RMTTRAIL aa                               | 2:1  | add RMTHOST
          e   | EXTRACT e / RMTHOST h                                 | 2:10 | expected MGRPORT
          e   | EXTRACT e / RMTHOST h/x, MGRPORT 1                    | 2:9  | not a host
          e   | EXTRACT e / RMTHOST h, MGRPORT 70000                  | 2:20 | from 1 to 65535
          e   | EXTRACT e / EXTTRAIL a / RMTHOST h PORT 1 / RMTTRAIL a | 4:1 | already written elsewhere
          e   | MAP a.b, TARGET c.d; / EXTRACT e                      | 1:1  | move it to a replicat's file
          e   | EXTRACT e &                                           | 1:11 | no line follows
          r   | REPLICAT r / MAP a.b, TARGET c.d;                     | 1:1  | add USERIDALIAS
          r   | REPLICAT r / USERIDALIAS t                            | 1:1  | add MAP
          r   | REPLICAT r / MAP a.b, TRAGET c.d;                     | 2:10 | did you mean TARGET?
          r   | REPLICAT r / MAP a.b, TARGET c.d?;                    | 2:17 | cannot hold ?
          r   | REPLICAT r / MAP a.b, TARGET *.c.d;                   | 2:17 | no catalog
          r   | REPLICAT r / CACHEMGR CACHESIZE 1G & / MAP a.b, TARGET c.d; | 3:1 | MAP would be ignored
          r   | REPLICAT r / ASSUMETARGETDEFS HANDLECOLLISIONS        | 2:18 | would be ignored
          r   | REPLICAT r / DISCARDFILE "a / MAP "s".t, TARGET c.d;  | 2:13 | not closed on its line
          e   | EXTTRAIL aa / TABLE s.t; | 1:1 | names no process
          e   | EXTRACT e / EXTTRAIL aa / TABLE #s.t; | 3:7 | no macro of this name
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.t, SQLEXEC (ID x); | 3:12 | SQLEXEC is not supported
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.t, COLS (a*); | 3:18 | a column
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.t; / SPECIALRUN | 4:1 | remove SPECIALRUN
          e   | EXTRACT e / EXTTRAIL aa, FORMAT XML | 2:21 | XML is not supported
          e   | EXTRACT e / TRANLOGOPTIONS DBLOGREADER EXCLUDTAG 1 | 2:28 | did you mean EXCLUDETAG?
          e   | EXTRACT e / TRANLOGOPTIONS EXCLUDETAG xy | 2:27 | hexadecimal
          e   | EXTRACT e / DDL INCLUDE OPTYPE DROP OPTYPE ALTER | 2:25 | given twice
          e   | EXTRACT e / CUSEREXIT mine.so CUSEREXIT | 2:11 | no native library
          e   | EXTRACT e / INCLUDE gone.inc | 2:9 | not at hand
          e   | EXTRACT e / MACRO #m BEGIN x | 2:1 | add END;
          e   | MACRO #m PARAMS (#a) BEGIN #a END; / #m(1, 2) | 2:1 | takes 1 arguments
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.t\uFFFD; | 3:10 | not UTF-8
          r   | REPLICAT r / MAP a.b; | 2:1 | has no TARGET
          r   | REPLICAT r / END 2020-02-30 01:00 | 2:5 | RUNTIME or a time
          r   | REPLICAT r / SQLEXEC 'set time_zone = 0' | 2:1 | own session
          r   | REPLICAT r / SQLEXEC 'call dbms_streams.set_tag(1)' | 2:1 | SETTAG
          r   | REPLICAT r / SQLEXEC 'select 1' EVERY 0 SECONDS | 2:26 | at least 1 second
          r   | REPLICAT r / TABLE a.b; | 2:1 | but for EVENTACTIONS
          r   | REPLICAT r / COLMATCH NAMES a b | 2:18 | target = source
          r   | REPLICAT r / MAP a.b, TARGET c.d, WHERE (@GETENV ('TRANSACTION', 'CSN') > 'bin.01:4'); | 2:62 | BINLOG_GTID_POS
          e   | EXTRACT e / EXTTRAIL aa / TABLE s.t, EVENTACTIONS (STOP); | 3:12 | only a replicat
          r   | REPLICAT r / MAP a.b, TARGET c.d, COLMAP (USEDEFAULT); | 2:30 | did you mean USEDEFAULTS?
          r   | REPLICAT r / MAP a.b, TARGET c.d, FILTER (ON UPDATE); | 2:39 | no condition
          r   | REPLICAT r / MAP a.b, TARGET c.d, EVENTACTIONS (SHELL 'x'); | 2:36 | runs no program
          r   | REPLICAT r / MAP a.b, TARGET c.d, SQLEXEC (ID q, QUERY 'select :x'); | 2:22 | PARAMS (x = column)
          r   | REPLICAT r / MAP a.b, TARGET c.d, SQLEXEC (ID q, QUERY 'select 1; commit'); | 2:37 | end the replicat
          r   | REPLICAT r / MAP a.b, TARGET c.d, SQLEXEC (ID q, QUERY '/**/ Commit'); | 2:37 | end the replicat
          mgr | PURGEOLDEXTRACTS dirdat/*, NOUSECHECKPOINTS           | 1:28 | never applied
          mgr | AUTORESTART ER *, RETRYS 3                            | 1:19 | did you mean RETRIES?
          mgr | LAGINFOHOURS 99999999999999999999                     | 1:14 | whole number
          mgr | EXTRACT mgr                                           | 1:1  | cannot be used in mgr.prm
          """)
  void namesThePlaceAndTheRemedy(String file, String text, String place, String remedy) {
    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      assertThatThrownBy(() -> ParamsParser.parse(file, text.replace(" / ", lineEnd)))
          .isInstanceOf(InputException.class)
          .hasMessageStartingWith(file + ":" + place + ": ")
          .hasMessageContaining(remedy);
    }
  }

  @Test
  void everyRefusedParameterIsRefusedByName() {
    List<String> refused =
        Parameters.all().stream()
            .filter(parameter -> parameter.support() == Parameter.Support.REFUSED)
            .map(Parameter::name)
            .toList();

    assertThat(refused).contains("CHARMAP", "DDLSUBST", "BEGIN");
    for (String name : refused) {
      assertThatThrownBy(() -> ParamsParser.parse("r", REPLICAT + name + "\nMAP a.b TARGET c.d;"))
          .hasMessageStartingWith("r:3:1: " + name + " is not supported");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "USERID u, PASSWORD x hunter2",
        "USERID u/x@db hunter2",
        "TARGETDB t hunter2",
        "USERIDALIAS u/hunter2@db",
        "USERIDALIAS t PASWORD hunter2",
        "TARGETDB jdbc:postgresql://db/x?password=hunter2",
        "jdbc:postgresql://u:hunter2@db/x",
        "RMTHOST u:hunter2@db, MGRPORT 1",
        "DBOPTIONS PASSWORD hunter2"
      })
  void neverRepeatsAPassword(String line) {
    assertThatThrownBy(() -> ParamsParser.parse("r", REPLICAT + line))
        .hasMessageStartingWith("r:3:")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void refusesWhatIsPastALimit() {
    String trails =
        IntStream.range(0, 65).mapToObj(n -> "EXTTRAIL t" + n + "\n").collect(joining());

    assertThatThrownBy(() -> ParamsParser.parse("mgr", "--" + "é".repeat(2 << 20)))
        .hasMessageContaining("larger than 4 MiB");
    assertThatThrownBy(() -> ParamsParser.parse("mgr", "GETENV " + "(".repeat(100_000)))
        .hasMessageContaining("more than 64 deep");
    assertThatThrownBy(() -> ParamsParser.parse("e", "EXTRACT e\n" + trails))
        .hasMessageContaining("at most 64 trails");
  }

  @Test
  void readsAFileOfTheLargestSize() {
    String map = "MAP s.table, TARGET t.table;\n";
    int count = (ParamsParser.MAX_BYTES - REPLICAT.length()) / map.length();

    var params = (ReplicatParams) ParamsParser.parse("r", REPLICAT + map.repeat(count));

    assertThat(params.maps()).hasSize(count);
  }
}
