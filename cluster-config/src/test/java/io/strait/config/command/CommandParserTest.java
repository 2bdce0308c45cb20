package io.strait.config.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.strait.config.InputException;
import io.strait.config.access.Role;
import io.strait.config.api.FileKeys;
import io.strait.config.api.StatsPeriod;
import io.strait.config.names.Groups;
import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePatterns;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandParserTest {
  private static final String URL = "jdbc:postgresql://a:1,b:2/d?user=u&password=x--y";

  static List<Arguments> commands() {
    return List.of(
        arguments(
            "ADD CONNECTION Src, URL '" + URL + "'",
            new ConnectionCommands.AddConnection("src", URL, null, null)),
        arguments(
            "add connection s url " + URL + ",user c##u password a--b;c!",
            new ConnectionCommands.AddConnection("s", URL, "c##u", "a--b;c!")),
        arguments(
            "ALTER CONNECTION s, PASSWORD 'it''s -- &';",
            new ConnectionCommands.AlterConnection("s", null, null, "it's -- &")),
        arguments(
            "ALTER CONNECTION s, PASSWORD !a,b; -- new",
            new ConnectionCommands.AlterConnection("s", null, null, "!a,b")),
        arguments(
            "add connection dr, url HTTPS://Far/",
            new ConnectionCommands.AddConnection("dr", "https://far:7809", null, null)),
        arguments(
            "add token Ann@ops role Operator",
            new AccessCommands.AddToken("ann@ops", Role.OPERATOR)),
        arguments("DELETE TOKEN Ann", new AccessCommands.DeleteToken("ann")),
        arguments("info tokens", new AccessCommands.InfoToken(NamePattern.ANY)),
        arguments("view audit", new AccessCommands.ViewAudit(100)),
        arguments("view audit, last 5", new AccessCommands.ViewAudit(5)),
        arguments("delete connection s", new ConnectionCommands.DeleteConnection("s")),
        arguments("info connections", new ConnectionCommands.InfoConnection(NamePattern.ANY)),
        arguments("test connection s", new ConnectionCommands.TestConnection("s")),
        arguments(
            "dblogin, useridalias S domain d",
            new LoginCommands.DbLogin(new Login("s", null, null, null, null, null))),
        arguments(
            "dblogin sourcedb D@h:3306, userid u password p!",
            new LoginCommands.DbLogin(
                new Login(null, "d", "h:3306", "u", new Login.Password("p!", false), null))),
        arguments(
            "add trandata hr.*, cols (a, b), nokey, preparecsn nowait",
            new LoginCommands.AddTrandata(TablePatterns.parseList("hr.*").get(0))),
        arguments(
            "ADD SCHEMATRANDATA pdb.hr ALLCOLS",
            new LoginCommands.AddTrandata(TablePatterns.parseList("hr.*").get(0))),
        arguments(
            "alter credentialstore, replace user c##U@//H:1521/Pdb password p alias A domain d",
            new LoginCommands.SaveAlias(
                "a",
                new Login(null, "//h:1521/pdb", null, "c##U", new Login.Password("p", false), null),
                true)),
        arguments("alter credentialstore delete user U@db", new LoginCommands.DeleteAlias("u@db")),
        arguments("DELETE CREDENTIALSTORE !", new LoginCommands.DeleteAliases()),
        arguments(
            "import params C:\\My Files\\a--b -- all",
            new FileCommands.ImportParams("C:\\My Files\\a--b", null, false)),
        arguments(
            "import params dirprm connection C replace",
            new FileCommands.ImportParams("dirprm", "c", true)),
        arguments("edit params ./GLOBALS", new FileCommands.EditParams(FileKeys.GLOBALS)),
        arguments(
            "view params dirprm/Kafka.props", new FileCommands.ViewParams("kafka.props", null)),
        arguments("view discard ./dirrpt/R.dsc, last 2", new WatchCommands.ViewDiscard("r", 0, 2)),
        arguments("view ./dirrpt/R.rpt", new WatchCommands.ViewReport("r")),
        arguments(
            "list table emp*",
            new LoginCommands.ListTables(TablePatterns.parseList("*.emp*").get(0))),
        arguments("view ggsevt", new WatchCommands.ViewEvents(1000)),
        arguments(
            "info extract *, tasks",
            new WatchCommands.Info(groups(Groups.Type.EXTRACT, "*"), false, true)),
        arguments("sh ls --all; echo 'a' &", new ClientCommands.Shell("ls --all; echo 'a' &")),
        arguments("!-2", new ClientCommands.Again("-2")),
        arguments("export params", new FileCommands.ExportParams("dirprm")),
        arguments("edit param MGR", new FileCommands.EditParams("mgr")),
        arguments("View Param dirprm/Cap.prm, version 2", new FileCommands.ViewParams("cap", 2)),
        arguments(
            "add extract e, INTEGRATED TRANLOG, BEGIN NOW",
            new SetupCommands.AddExtract("e", new Begin.Now())),
        arguments("add ext extract tranlog", new SetupCommands.AddExtract("extract", null)),
        arguments(
            "add extract p, exttrailsource ./dirdat/aa",
            new SetupCommands.AddPump("p", "aa", null)),
        arguments(
            "add rep r, exttrail dirdat/Bb, nodbcheckpoint, begin now",
            new SetupCommands.AddReplicat("r", "Bb", new Begin.Now())),
        arguments(
            "add replicat r exttrail bb extseqno 7 extrba 0",
            new SetupCommands.AddReplicat("r", "bb", new Begin.AtEvent(7, 0))),
        arguments(
            "add exttrail ./dirdat/aa, megabytes 1, extract E",
            new SetupCommands.AddTrail("aa", "e", false)),
        arguments(
            "add rmttrail /gg/dirdat/bb,extract p;", new SetupCommands.AddTrail("bb", "p", true)),
        arguments(
            "delete exttrail ./dirdat/aa!",
            new SetupCommands.DeleteTrail(new NamePattern("aa", false))),
        arguments(
            "alter replicat r, extseqno 3",
            new SetupCommands.Reposition(
                groups(Groups.Type.REPLICAT, "r"), null, new Begin.AtEvent(3, 0))),
        arguments(
            "alter rep begin now",
            new SetupCommands.Reposition(groups(Groups.Type.ANY, "rep"), null, new Begin.Now())),
        arguments(
            "DELETE EXTRACT * !",
            new ProcessCommands.Delete(groups(Groups.Type.EXTRACT, "*"), false)),
        arguments(
            "delete connection, force",
            new ProcessCommands.Delete(groups(Groups.Type.ANY, "connection"), true)),
        arguments(
            "delete extract force",
            new ProcessCommands.Delete(groups(Groups.Type.EXTRACT, "force"), false)),
        arguments("START ext", new ProcessCommands.Start(groups(Groups.Type.ANY, "ext"))),
        arguments("start ext Ext", new ProcessCommands.Start(groups(Groups.Type.EXTRACT, "ext"))),
        arguments("  stop er *!;", new ProcessCommands.Stop(Groups.ALL, true)),
        arguments("INFO ALL", new WatchCommands.Info(Groups.ALL, false)),
        arguments("status *", new WatchCommands.Info(Groups.ALL, false)),
        arguments(
            "info extract, detail",
            new WatchCommands.Info(groups(Groups.Type.ANY, "extract"), true)),
        arguments(
            "info rep cluster showch",
            new WatchCommands.Info(groups(Groups.Type.REPLICAT, "cluster"), true)),
        arguments("info cluster", new ClusterCommands.InfoCluster()),
        arguments("status mgr, detail", new ClusterCommands.InfoManager()),
        arguments("info exttrail", new ClusterCommands.InfoTrail(NamePattern.ANY)),
        arguments(
            "info trail ./dirdat/a*", new ClusterCommands.InfoTrail(new NamePattern("a*", false))),
        arguments("lag c?p", new WatchCommands.Lag(groups(Groups.Type.ANY, "c?p"))),
        arguments(
            "stats rep r, daily, totalsonly pdb.s.*, reportrate min",
            new WatchCommands.Stats(
                groups(Groups.Type.REPLICAT, "r"),
                new NamePattern("s.*", false),
                true,
                ChronoUnit.MINUTES,
                Set.of(StatsPeriod.DAILY),
                false)),
        arguments("view report mgr", new WatchCommands.ViewReport("mgr")),
        arguments("wait rig_rep", new ProcessCommands.Wait("rig_rep", null, false)),
        arguments(
            "wait replicat r, &\r\n timeout 30",
            new ProcessCommands.Wait("r", Duration.ofSeconds(30), false)),
        arguments(
            "drain node 127.0.0.1:7355", new ClusterCommands.DrainNode("127.0.0.1:7355", true)),
        arguments("undrain node [::1]:7355", new ClusterCommands.DrainNode("[::1]:7355", false)),
        arguments("obey './dir oby/set up.oby'", new ClientCommands.Obey("./dir oby/set up.oby")),
        arguments("help add  ext", new ClientCommands.Help("ADD EXT")),
        arguments("?", new ClientCommands.Help(null)),
        arguments("quit", new ClientCommands.Exit()));
  }

  @ParameterizedTest
  @MethodSource("commands")
  void reads(String line, Command expected) {
    assertThat(CommandParser.parse(line)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "register extract e database container (a, b)",
        "UNREGISTER EXTRACT e DATABASE",
        "DELETE CHECKPOINTTABLE !",
        "add heartbeattable, frequency 60",
        "stop mgr!",
        "STOP JAGENT !",
        "create subdirs",
        "miningdblogin userid u@x, password p",
        "cleanup extract e, save 5"
      })
  void acceptsWhatHasNothingToDo(String line) {
    assertThat(CommandParser.parse(line)).isInstanceOf(ClientCommands.NoEffect.class);
  }

  @ParameterizedTest
  @CsvSource({
    "info all, VIEWER",
    "view ggsevt, VIEWER",
    "info credentialstore, VIEWER",
    "view discard r, OPERATOR",
    "list tables *, OPERATOR",
    "dblogin userid u@c, OPERATOR",
    "purge discard r, ADMINISTRATOR",
    "add trandata s.t, ADMINISTRATOR",
    "view trail a nodata last 5, VIEWER",
    "view trail a nodata contains x, OPERATOR",
    "stats r daily, VIEWER",
    "stats r reset, OPERATOR",
    "delete credentialstore, ADMINISTRATOR"
  })
  void knowsWhoMayGiveIt(String line, Role least) {
    assertThat(CommandParser.parse(line).leastRole()).isEqualTo(least);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          strat cap                                  | 1  | did you mean START?
          add extrct e                               | 5  | did you mean EXTRACT?
          -- nothing                                 | 11 | expected a command
          start                                      | 6  | expected a process name
          info e, de\0tail                           | 9  | the character U+0000
          start a b                                  | 9  | ATCSN
          start a; stop a                            | 10 | second command
          encrypt password                           | 17 | a password
          install addevents                          | 9  | ADDSERVICE
          alter e, logpos 4                          | 10 | give LOGNUM too
          alter e, gtidset '0-1'                     | 18 | not GTIDs
          view trail a, count 1, last 1              | 24 | keep one
          view trail a, column c                     | 23 | VALUE or CONTAINS
          `# note`                                   | 1  | begins with --
          info e, detial                             | 9  | did you mean DETAIL?
          add extract all, tranlog                   | 13 | cannot name a process
          add extract e                              | 14 | one source
          add replicat r                             | 15 | expected EXTTRAIL
          add replicat r, exttrail a, extrba 1024    | 29 | give EXTSEQNO too
          alter r, begin now, extseqno 1             | 21 | two positions
          add exttrail a                             | 15 | expected EXTRACT
          add connection c, url 'jdbc:x' password p& | 42 | quote the value
          add connection c, url 'http://far:7809'    | 23 | https://host:7809
          add token secret, role viewer              | 11 | cannot name a token
          add token t, role veiwer                   | 19 | VIEWER
          wait r, timeout soon                       | 17 | whole number
          """)
  void namesThePlaceAndTheRemedy(String line, int column, String remedy) {
    assertThatThrownBy(() -> CommandParser.parse(line))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("command:1:" + column + ": ")
        .hasMessageContaining(remedy);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "add connection c, url 'jdbc:x', password my hunter2",
        "add connection c, url 'jdbc:x', user u hunter2",
        "alter connection c, hunter2",
        "alter conection c, pasword hunter2",
        "add connection c, url 'jdbc:x?password=hunter2",
        "add connection c, url postgres://u:hunter2@db",
        "add connection jdbc:x?password=hunter2",
        "dblogin userid u, pasword hunter2",
        "alter credentialstore add user u/hunter2@db",
        "dblogin u hunter2",
        "encrypt password my hunter2"
      })
  void neverRepeatsAPassword(String line) {
    assertThatThrownBy(() -> CommandParser.parse(line))
        .isInstanceOf(InputException.class)
        .hasMessageNotContaining("hunter2");
  }

  private static Groups groups(Groups.Type type, String name) {
    return new Groups(type, new NamePattern(name, false));
  }
}
