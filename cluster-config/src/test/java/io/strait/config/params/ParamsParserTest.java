package io.strait.config.params;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.ExtractParams.RemoteHost;
import io.strait.config.params.ExtractParams.TrailOutput;
import io.strait.config.params.ManagerParams.AutoRestart;
import io.strait.config.params.ManagerParams.PurgeRule;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ParamsParserTest {
  @Test
  void readsAnExtractAsPeopleTypeIt() {
    String text =
        """
        \uFEFF-- it's the capture
          Extract CAP
        COMMENT don't mind me
        useridalias C##Admin domain Ogg
        EXTTRAIL D:\\gg--old\\dirdat\\1t -- here
        TableExclude hr.tmp_*
        TABLE
          hr.* ; table pdb."Mixed.Case"."a""b";"""
            .replace("\n", "\r\n");

    assertThat(ParamsParser.parse("dirprm/Cap.PRM", text))
        .isEqualTo(
            new ExtractParams(
                "cap",
                "c##admin",
                List.of(output("1t", null, "hr.*", "pdb.\"Mixed.Case\".\"a\"\"b\"")),
                List.of(table("hr.tmp_*"))));
  }

  @Test
  void tablesFeedTheTrailsNamedAboveThem() {
    String text =
        """
        EXTRACT e
        EXTTRAIL ./dirdat/aa
        EXTTRAIL ./dirdat/bb
        TABLE s.one;
        RMTHOST Far.Example, &
          MGRPORT 7900, COMPRESS
        RMTTRAIL /opt/gg/dirdat/cc
        TABLE s.two;
        EXTTRAIL dirdat/aa
        TABLE s.three;
        """;

    assertThat(((ExtractParams) ParamsParser.parse("e", text)).outputs())
        .containsExactly(
            output("aa", null, "s.one", "s.three"),
            output("bb", null, "s.one"),
            output("cc", new RemoteHost("far.example", 7900), "s.two"));
  }

  @Test
  void aTableAboveTheOnlyTrailFeedsIt() {
    assertThat(ParamsParser.parse("p", "PASSTHRU\nTABLE s.a;\nEXTRACT p\nEXTTRAIL aa\nTABLE s.b;"))
        .isEqualTo(
            new ExtractParams("p", null, List.of(output("aa", null, "s.a", "s.b")), List.of()));
  }

  @Test
  void truncateTogglesBindToTheStatementsBelowThem() {
    String text =
        """
        REPLICAT map
        TARGETDB target
        MAP source.a target target.a;
        GETTRUNCATES
        MAP target.*, &
            TARGET map.x_*;
        IGNORETRUNCATES
        MAPEXCLUDE s.skip;
        MAP s.c, TARGET t.c;
        """;

    assertThat(ParamsParser.parse("map.prm", text))
        .isEqualTo(
            new ReplicatParams(
                "map",
                "target",
                List.of(
                    MapRule.plain(table("source.a"), table("target.a"), Truncates.DEFAULT),
                    MapRule.plain(table("target.*"), table("map.x_*"), Truncates.GET),
                    MapRule.plain(table("s.c"), table("t.c"), Truncates.IGNORE)),
                List.of(table("s.skip"))));
  }

  @Test
  void theDatabasesNameWinsOverAnAlias() {
    var checked =
        ParamsParser.check("e", "EXTRACT e\nSOURCEDB db USERIDALIAS login\nEXTTRAIL a\nTABLE s.t;");

    assertThat(((ExtractParams) checked.params()).connection()).isEqualTo("db");
    assertThat(checked.notes()).singleElement().asString().contains("USERIDALIAS has no effect");
  }

  @Test
  void readsTheManagersPolicy() {
    String text =
        """
        PORT 7809
        AUTOSTART EXTRACT Cap*
        AUTORESTART ER *, RETRIES 3, WAITSECONDS 10, RESETMINUTES 60
        AUTORESTART rep
        PURGEOLDEXTRACTS ./dirdat/a* , USECHECKPOINTS, MinKeepHours 6, MINKEEPFILES 9
        PURGEOLDEXTRACTS /gg/dirdat/*, MINKEEPFILES 3
        LAGINFOMINUTES 0
        LAGCRITICALHOURS 1
        LAGCRITICALSECONDS 10
        LAGREPORTMINUTES 15
        """;
    var rep = new Groups(Groups.Type.ANY, new NamePattern("rep", false));

    assertThat(ParamsParser.parse("MGR.prm", text))
        .isEqualTo(
            new ManagerParams(
                List.of(new Groups(Groups.Type.EXTRACT, new NamePattern("cap*", false))),
                List.of(
                    new AutoRestart(Groups.ALL, 3, Duration.ofSeconds(10), Duration.ofHours(1)),
                    new AutoRestart(rep, 2, Duration.ofMinutes(2), Duration.ofHours(2))),
                List.of(
                    new PurgeRule(new NamePattern("a*", false), Duration.ofHours(6), 0),
                    new PurgeRule(NamePattern.ANY, Duration.ZERO, 1_500_000_000)),
                Duration.ZERO,
                Duration.ofSeconds(10),
                Duration.ofMinutes(15)));
    assertThat(ParamsParser.parse("mgr", "")).isEqualTo(ManagerParams.NONE);
  }

  @Test
  void checkListsWhatHasNoEffect() {
    String text =
        """
        REPLICAT r
        USERIDALIAS t
          assumetargetdefs
        DISCARDFILE , purge
        SETENV (PATH = C:\\bin;D:\\bin)
        SETENV A='it''s'
        MAP a.*, TARGET b.*;
        """;

    assertThat(ParamsParser.check("r.prm", text).notes())
        .extracting(note -> note.substring(0, note.indexOf(" has no effect: ")))
        .containsExactly(
            "r.prm:3:3: ASSUMETARGETDEFS", "r.prm:4:1: DISCARDFILE", "r.prm:5:1: SETENV");
  }

  private static TrailOutput output(String trail, RemoteHost remote, String... tables) {
    return new TrailOutput(
        trail,
        remote,
        Stream.of(tables).map(name -> TableRule.plain(table(name), Truncates.DEFAULT)).toList());
  }

  private static TablePattern table(String text) {
    return TablePatterns.parseList(text).get(0);
  }
}
