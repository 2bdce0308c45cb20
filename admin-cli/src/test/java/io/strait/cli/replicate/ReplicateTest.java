package io.strait.cli.replicate;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.CliFixture;
import io.strait.cli.MockNode;
import io.strait.cli.MockNode.Response;
import io.strait.config.api.Api;
import io.strait.config.api.Json;
import io.strait.config.api.ProcessInfo.Load;
import io.strait.config.api.ProcessInfo.Status;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.api.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicateTest extends CliFixture {
  private static final String URL = "jdbc:x?password=hunter2";
  private static final Response LOADING =
      replicat(Status.LOADING, null, new Load(1, 4, 2500, 5000));
  private static final Response RUNNING =
      replicat(Status.RUNNING, null, new Load(4, 4, 6000, 5000));

  @Test
  void followsTheLoadUntilBothRun() {
    Response retrying = replicat(Status.RETRYING, "the target is down", null);
    node.answersInTurn(Response.done(), retrying, retrying, LOADING, RUNNING);

    Result result = replicate("--tables=b.t", "--exclude", "a.x", "--overwrite");

    assertThat(result.status()).isZero();
    assertThat(result.out().lines())
        .containsExactly(
            "done",
            "rig_rep is RETRYING: the target is down",
            "Loading: 50%, 2,500 rows, 1/4 tables",
            "Loaded 6,000 rows, 4/4 tables.",
            "Changes are flowing. Watch them with: strait info all");
    assertThat(Json.read(node.requests.get(0).body(), ReplicateRequest.class))
        .isEqualTo(new ReplicateRequest("rig", URL, URL, "a.*,\"B,\".*,b.t", "a.x", true, null));
    assertThat(node.requests.get(1).path()).isEqualTo(Api.PIPELINES + "/rig");
  }

  @Test
  void aTerminalGetsABar() {
    interactive = true;
    node.answersInTurn(Response.done(), LOADING, LOADING, RUNNING);

    assertThat(replicate().out()).contains("\r[########--------] 50% 2,500 rows", "0 rows/s");
  }

  @Test
  void withJsonOnlyTheLastReplyIsOnStandardOutput() {
    node.answersInTurn(Response.done(), LOADING, RUNNING);

    assertThat(replicate("--json").out()).isEqualTo(RUNNING.body() + "\n");
  }

  @ParameterizedTest
  @CsvSource({"ABENDED, no room, rig_rep is ABENDED: no room", "STOPPED, , again to resume"})
  void failsWhenAProcessEnds(Status status, String error, String message) {
    node.answersInTurn(Response.done(), LOADING, replicat(status, error, null));

    Result result = replicate();

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(message);
  }

  @Test
  void goesToTheNextNodeWhenItsOwnDies() {
    try (var second = new MockNode()) {
      env.put("STRAIT_URL", node.url() + "," + second.url());
      node.answersInTurn(Response.done(), LOADING, Response.BREAK);
      second.answersInTurn(Response.failure(503, "no coordinator"), RUNNING);

      assertThat(replicate().status()).isZero();

      assertThat(second.requests).extracting(MockNode.Request::method).containsOnly("GET");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rig --from URL --tables a.*                     | --to
          rig --form=URL --from URL --to URL --tables a.* | did you mean --from?
          rig URL --from URL --to URL --tables a.*        | an argument too many
          rig --from --to=URL --tables a.*                | has no value
          URL --from URL --to URL --tables a.*            | cannot be the name
          rig --from pg://u:hunter2@h --to URL --tables a.* | not a JDBC URL
          rig --from URL --to URL --tables orders         | --tables:1:1: a table's name needs its schema
          """)
  void wrongUsageNeverRepeatsAUrl(String line, String message) {
    Result result = strait(("replicate " + line.replace("URL", URL)).split(" ", -1));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message).doesNotContain("hunter2");
    assertThat(node.requests).isEmpty();
  }

  private Result replicate(String... more) {
    var args =
        Stream.of("replicate", "Rig", "--from", URL, "--to", URL, "--tables", "a.*,\"B,\".*");
    return strait(Stream.concat(args, Stream.of(more)).toArray(String[]::new));
  }

  private static Response replicat(Status status, String error, Load load) {
    return Response.ok(
        new Reply.Processes(
            List.of(
                process("rig_ext", Status.RUNNING, null, null),
                process("rig_rep", status, error, load))));
  }
}
