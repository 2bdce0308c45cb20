package io.strait.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.CliFixture;
import io.strait.cli.MockNode;
import io.strait.config.api.ProcessInfo.Status;
import io.strait.config.api.Reply;
import io.strait.config.api.StatsPeriod;
import java.util.List;
import org.junit.jupiter.api.Test;

class ViewsTest extends CliFixture {
  private static final Reply PROCESSES =
      new Reply.Processes(
          List.of(
              process("a_ext", Status.RUNNING, null, null),
              process("a_rep", Status.ABENDED, "no row\nRestore it.", null)));

  @Test
  void infoAll() {
    assertThat(shown(PROCESSES, "info all"))
        .isEqualTo(
            """
            Program   Status   Group  Lag at Chkpt  Time Since Chkpt  Node            Trail
            MANAGER   RUNNING
            EXTRACT   RUNNING  a_ext  00:00:00.003  00:00:00          127.0.0.1:7355  aa
            REPLICAT  ABENDED  a_rep  01:02:03.004  01:01:40          127.0.0.1:7355  aa

            a_rep: no row
              Restore it.
            """);
  }

  @Test
  void detailAndLag() {
    assertThat(shown(PROCESSES, "info *, detail"))
        .contains("REPLICAT             a_rep  Status ABENDED", "aa, event 12", "1,234,567");
    assertThat(shown(PROCESSES, "lag *")).contains("Last record lag: 3723.004 seconds.");
  }

  @Test
  void statisticsHaveTotalsAndEscapedNames() {
    var stats =
        new Reply.ProcessStats(
            "r",
            "2025-01-02T03:04:05Z",
            7,
            List.of(
                new Reply.TableStats("s.a\n\u001B[2J", 1000, 1, 2, 3, 0, List.of()),
                new Reply.TableStats(
                    "s.b",
                    5,
                    10,
                    0,
                    0,
                    1,
                    List.of(
                        new Reply.Count("discards", 4), new Reply.Count("insert collisions", 2)))),
            StatsPeriod.LATEST);

    Reply reply = new Reply.Statistics(List.of(stats));
    assertThat(shown(reply, "stats r")).contains("Table s.a\\n\\u001b[2J:", "Table s.b:");
    assertThat(shown(reply, "stats r, latest, totalsonly *").replaceAll(" +", " "))
        .contains(
            "Total inserts 11\n",
            "Total discards 4\n",
            "Total operations 17\n",
            "Total loaded 1005\n",
            "Total insert collisions 2\n",
            "*** Latest statistics since 2025-01-02T03:04:05Z ***")
        .doesNotContain("s.b");
  }

  @Test
  void clusterTrailsAndConnections() {
    var member = new Reply.NodeInfo("h:1", "UP", true, "1.0", List.of("a", "b"));
    var trail =
        new Reply.TrailInfo(
            "aa", "e", 3, 9, 3 << 19, List.of(new Reply.TrailReaderInfo("r", 4)), "r", null);
    var connection = new Reply.ConnectionInfo("src", "jdbc:x", null);

    assertThat(shown(new Reply.Nodes(List.of(member)), "info cluster"))
        .containsIgnoringWhitespaces("h:1 UP coordinator 1.0 a, b");
    assertThat(shown(new Reply.Trails(List.of(trail)), "info trail"))
        .containsIgnoringWhitespaces("aa e 3 9 1.5 MiB r at 4 r");
    assertThat(shown(new Reply.Connections(List.of(connection)), "info connection"))
        .containsIgnoringWhitespaces("src - jdbc:x");
  }

  @Test
  void aReportCannotDriveTheTerminal() {
    assertThat(shown(new Reply.Text("a\tb\r\n\u001B]0;title\u0007"), "view report r"))
        .isEqualTo("a\tb\n\\u001b]0;title\\u0007\n");
  }

  private String shown(Reply reply, String command) {
    node.answersInTurn(MockNode.Response.ok(reply));
    return strait(command).out();
  }
}
