package io.strait.config.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.strait.config.names.Groups;
import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.ExtractParams.RemoteHost;
import io.strait.config.params.ExtractParams.TrailOutput;
import io.strait.config.params.ManagerParams.AutoRestart;
import io.strait.config.params.ManagerParams.PurgeRule;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    var params = (ExtractParams) ParamsParser.parse("dirprm/Cap.PRM", text);

    assertThat(params.name()).isEqualTo("cap");
    assertThat(params.login().connection()).isEqualTo("c##admin");
    assertThat(params.outputs())
        .containsExactly(output("1t", null, "hr.*", "pdb.\"Mixed.Case\".\"a\"\"b\""));
    assertThat(params.excluded()).containsExactly(table("hr.tmp_*"));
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
    String text = "PASSTHRU\nTABLE s.a;\nEXTRACT p\nEXTTRAIL aa\nTABLE s.b;";

    assertThat(((ExtractParams) ParamsParser.parse("p", text)).outputs())
        .containsExactly(output("aa", null, "s.a", "s.b"));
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

    assertThat(((ReplicatParams) ParamsParser.parse("map.prm", text)).maps())
        .containsExactly(
            plainMap(table("source.a"), table("target.a"), Truncates.DEFAULT),
            plainMap(table("target.*"), table("map.x_*"), Truncates.GET),
            plainMap(table("s.c"), table("t.c"), Truncates.IGNORE));
  }

  @Test
  void theDatabasesNameWinsOverAnAlias() {
    var checked =
        ParamsParser.check("e", "EXTRACT e\nSOURCEDB db USERIDALIAS login\nEXTTRAIL a\nTABLE s.t;");

    assertThat(((ExtractParams) checked.params()).login().connection()).isEqualTo("db");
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
        .containsExactly("r.prm:3:3: ASSUMETARGETDEFS", "r.prm:5:1: SETENV");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      userid u password p                             |        |      | u    | p
      USERID c##u@Pdb,PASSWORD p!                     | pdb    |      | c##u | p!
      USERID u/p@h:1521/x                             | h:1521/x |    | u    | p
      SOURCEDB sample, USERID "u", PASSWORD "p q"     | sample |      | u    | p q
      SOURCEDB db@Host:3306, USERID u, PASSWORD a--b  | db     | host:3306 | u | a--b
      """)
  void readsALogin(String line, String database, String address, String user, String password) {
    var params =
        (ExtractParams)
            ParamsParser.parse(
                "e", "EXTRACT e\nsetenv ORACLE_SID=Dev\n" + line + "\nEXTTRAIL a\nTABLE s.t;");

    assertThat(params.login())
        .isEqualTo(
            new Login(null, database, address, user, new Login.Password(password, false), "dev"));
    assertThat(params.login().toString()).contains("password=(hidden)");
    assertThat(Explanation.of(params)).contains("password: (hidden)", "source: s.t");
  }

  @Test
  void warnsOfWhatMustBeSuppliedBeforeTheStart() {
    String text =
        """
        REPLICAT other
        USERID u, PASSWORD AACAAA, BLOWFISH, ENCRYPTKEY DEFAULT
        SOURCEDEFS ./dirdef/s.def
        TARGETDB LIBFILE libggjava.so SET property=dirprm\\Hdfs.props
        MAP *.*, TARGET *.*;
        HANDLECOLLISIONS
        """;

    var checked = ParamsParser.check("r", text);

    assertThat(checked.params().name()).isEqualTo("other");
    assertThat(((ReplicatParams) checked.params()).handler()).isEqualTo("hdfs.props");
    assertThat(String.join("\n", checked.notes()))
        .containsSubsequence(
            "r:1:10: the name differs",
            "r:2:1: warning: GoldenGate encrypted",
            "r:3:1: warning: the definitions",
            "r:4:1: warning: hdfs.props is not at hand",
            "r:6:1: HANDLECOLLISIONS has no effect")
        .doesNotContain("AACAAA");
  }

  @Test
  void encryptionBindsToTheTrailsBelowAndIsNeverLost() {
    String bound =
        "EXTRACT e\nEXTTRAIL a\nENCRYPTTRAIL AES192\nEXTTRAIL b\nNOENCRYPTTRAIL\nEXTFILE c, APPEND\nTABLE s.t;";
    String late =
        "EXTRACT e\nRMTHOST h PORT 1 ENCRYPT AES256\nRMTTRAIL a\nENCRYPTTRAIL\nTABLE s.t;";

    assertThat(((ExtractParams) ParamsParser.parse("e", bound)).outputs())
        .extracting(TrailOutput::encrypted, TrailOutput::decrypted, TrailOutput::appends)
        .containsExactly(
            tuple(false, false, false), tuple(true, false, false), tuple(false, true, true));
    assertThat(((ExtractParams) ParamsParser.parse("e", late)).outputs())
        .extracting(TrailOutput::encrypted, TrailOutput::remote)
        .containsExactly(tuple(true, new RemoteHost("h", 1)));
  }

  @Test
  void readsTasksThatNameNoProcess() {
    var load =
        (ExtractParams)
            ParamsParser.parse(
                "x.prm",
                "SOURCEISTABLE\nRMTHOST h, MGRPORT 1\nRMTTASK REPLICAT, GROUP R\nTABLE s.t;");
    var run =
        (ReplicatParams)
            ParamsParser.parse(
                "y.prm",
                "SPECIALRUN\nEND RUNTIME\nUSERIDALIAS t\nEXTFILE ./dirdat/il\nMAP a.*, TARGET b.*;");
    var defgen =
        (DefgenParams)
            ParamsParser.parse("d.prm", "table s.a\ndefsfile ./dirdef/s.def, purge\ntable s.b");

    assertThat(load.readsTables()).isTrue();
    assertThat(load.outputs())
        .extracting(TrailOutput::trail, TrailOutput::kind)
        .containsExactly(tuple("r", ExtractParams.OutputKind.TASK));
    assertThat(run.name()).isEqualTo("y");
    assertThat(run.run()).isEqualTo(new ReplicatParams.Run(true, "il"));
    assertThat(run.options().endsAtStart()).isTrue();
    assertThat(defgen.tables())
        .extracting(TableRule::source)
        .containsExactly(table("s.a"), table("s.b"));
  }

  @Test
  void knowsAFileByWhatItHolds() {
    String adapter =
        "EXTRACT j\nCUSEREXIT ./libggjava_ue.so CUSEREXIT PASSTHRU, PARAMS \"dirprm/k.props\"\nTABLE *;";

    assertThat(ParamsParser.parse("site.prm", "PORT 7809\nACCESSRULE, PROG REPLICAT, ALLOW"))
        .isEqualTo(ManagerParams.NONE);
    assertThat(ParamsParser.parse("GLOBALS", "EnableMonitoring\nCHECKPOINTTABLE g.c"))
        .isEqualTo(new PassiveParams("globals"));
    assertThat(ParamsParser.parse("jagent.prm", "COMMAND java -Dx=y -jar (a).jar"))
        .isEqualTo(new PassiveParams("jagent"));
    assertThat(ParamsParser.parse("maps.prm", "MAP a.*, TARGET b.*;"))
        .isEqualTo(new PassiveParams("maps"));
    assertThat(((ReplicatParams) ParamsParser.parse("j", adapter)).handler()).isEqualTo("k.props");
  }

  private static TrailOutput output(String trail, RemoteHost remote, String... tables) {
    return new TrailOutput(
        trail,
        remote,
        Stream.of(tables).map(name -> TableRule.plain(table(name), Truncates.DEFAULT)).toList(),
        ExtractParams.OutputKind.TRAIL,
        false,
        false,
        false,
        List.of());
  }

  private static TablePattern table(String text) {
    return TablePatterns.parseList(text).get(0);
  }

  private static MapRule plainMap(TablePattern source, TablePattern target, Truncates truncates) {
    return MapRule.plain(source, target, truncates, Shaping.NONE);
  }
}
