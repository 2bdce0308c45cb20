package io.strait.config.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessCommandsTest {
  private static final Groups R = new Groups(Groups.Type.REPLICAT, new NamePattern("r", false));
  private static final LocalDateTime TIME = LocalDateTime.of(2031, 3, 14, 2, 30, 0, 500_000_000);

  @Test
  void readsPositionsAsPeopleTypeThem() {
    Map.of(
            "begin 2031-03-14 02:30:00.5", new Begin.AtTime(TIME, null),
            "begin '2031-03-14:02:30:00.5'", new Begin.AtTime(TIME, null),
            "begin 2031-03-14T02:30:00.500Z, thread 1", new Begin.AtTime(TIME, ZoneOffset.UTC),
            "begin 2031-03-14, etrollover",
                new Begin.AtTime(TIME.toLocalDate().atStartOfDay(), null),
            "scn 8812207", new Begin.AtCsn(8812207),
            "lsn 00000000:00000001:0003", new Begin.AtCsn(4099),
            "lsn 0x0000000000000001000A", new Begin.AtCsn(4106),
            "extrba 12 extseqno 3", new Begin.AtEvent(3, 12))
        .forEach(
            (typed, begin) ->
                assertThat(CommandParser.parse("alter rep r, " + typed))
                    .isEqualTo(new SetupCommands.Reposition(R, null, begin)));
  }

  @Test
  void readsABackupsCoordinates() {
    String server = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    Map.of(
            "gtid 0-1-42",
            new Begin.AfterGtids("0-1-42"),
            "gtidset '0-1-42, 7-2-9'",
            new Begin.AfterGtids("0-1-42,7-2-9"),
            "gtidset '" + server.toUpperCase(Locale.ROOT) + ":1-5:7:Fix:1,\\n" + server + ":9'",
            new Begin.AfterGtids(server + ":1-5:7:fix:1," + server + ":9"),
            "logpos 1234, lognum 000034",
            new Begin.AtLogPlace("000034", 1234),
            "logfile './binlog.000034'",
            new Begin.AtLogPlace("binlog.000034", 0))
        .forEach(
            (typed, begin) ->
                assertThat(CommandParser.parse("add extract e, tranlog, " + typed))
                    .isEqualTo(new SetupCommands.AddExtract("e", begin)));
  }

  @Test
  void readsTasksSteeringAndRequests() {
    Map.<String, Command>of(
            "start rep r aftercsn 1/A", new ProcessCommands.StartPast(R, false, (1L << 32) + 11),
            "start rep r, nofilterduptransactions, atcsn 77",
                new ProcessCommands.StartPast(R, false, 77),
            "send rep r, forcestop", new ProcessCommands.Stop(R, true),
            "send replicat r nohandlecollisions *.*", new SendCommands.HandleCollisions(R, false),
            "send rep r, getlag", CommandParser.parse("lag rep r"),
            "send rep r stats, total", CommandParser.parse("stats rep r, total"),
            "add extract e, sourceistable, desc 'a, b'", new SetupCommands.AddExtractTask("e"),
            "add replicat r, parallel integrated exttrail aa, checkpointtable pdb.gg.chk, params dirprm/R.prm",
                new SetupCommands.AddReplicat("r", "aa", null),
            "import trail, file a.trail", new TrailCommands.ImportTrail(null, "a.trail", null))
        .forEach((typed, command) -> assertThat(CommandParser.parse(typed)).isEqualTo(command));
    assertThat(
            CommandParser.parse("send rep r, showtrans 5.17.2, count 2 duration 20 min, tabular"))
        .isEqualTo(new SendCommands.ShowTransactions(R, "5.17.2", 2, Duration.ofMinutes(20)));
    assertThat(CommandParser.parse("send rep r, skiptrans 5.17.2 thread 2 force"))
        .isEqualTo(new SendCommands.SkipTransaction(R, "5.17.2", true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          start r, skiptransaction, atcsn 5       | only one of
          start r, atcsn 5.5                      | in decimal
          alter r, begin 2031-02-30               | no such time
          alter r, begin yesterday                | NOW or a time
          send r, handlecollisions hr.t           | for all tables
          send e, forcetrans 1.2.3                | not safe to ignore
          send e, skiptrans 0a0001                | as SHOWTRANS lists it
          add replicat r, specialrun, begin now   | takes no position
          add extract e, tranlog, params other.prm | its own name
          export trail aa                         | expected FILE
          """)
  void refusesWithARemedy(String typed, String remedy) {
    assertThatThrownBy(() -> CommandParser.parse(typed))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(remedy);
  }
}
