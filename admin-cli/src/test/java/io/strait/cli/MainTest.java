package io.strait.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.MockNode.Response;
import io.strait.config.Version;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest extends CliFixture {
  @Test
  void sendsOneCommandWithTheSecret() {
    assertThat(strait("start", "rig*")).isEqualTo(new Result(0, "done\n", ""));

    assertThat(node.requests)
        .map(request -> request.method() + " " + request.path() + " " + request.authorization())
        .containsExactly("POST /api/v1/commands Bearer c8OpY3JldA==");
    assertThat(node.commands()).containsExactly("start rig*");
  }

  @Test
  void findsASingleNodesSecretInItsHome() throws IOException {
    env.remove("STRAIT_SECRET");
    file("home/secret", "sécret\n");

    strait("info", "all");

    assertThat(node.requests.get(0).authorization()).isEqualTo("Bearer c8OpY3JldA==");
  }

  @Test
  void aRefusedSecretSaysWhereItCameFrom() {
    node.answersInTurn(Response.failure(401, "no"));

    assertThat(strait("info", "all").err()).contains("refused the secret in STRAIT_SECRET");
    env.remove("STRAIT_SECRET");
    Result result = strait("info", "all");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("needs the cluster's secret", "STRAIT_HOME");
  }

  @Test
  void jsonIsPrintedAsItCame() {
    String reply = "{\"kind\": \"Nodes\", \"nodes\": [], \"later\": 1}";
    node.answersInTurn(new Response(200, reply));

    assertThat(strait("--json", "info", "cluster").out()).isEqualTo(reply + "\n");
    assertThat(strait("info", "cluster", "--json").out()).isEqualTo(reply + "\n");
  }

  @Test
  void aFailureIsStatusOne() {
    node.answersInTurn(Response.failure(400, "no process cap"));

    assertThat(strait("start", "cap")).isEqualTo(new Result(1, "", "ERROR: no process cap\n"));
    assertThat(Json.read(strait("--json", "start", "cap").out(), Reply.class))
        .isEqualTo(new Reply.Failure("no process cap"));
  }

  @Test
  void anotherKindOfServerIsNamed() {
    node.answersInTurn(new Response(404, "<html>"));

    assertThat(strait("info", "all").err()).contains("HTTP 404", "check STRAIT_URL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"strat cap", "delete cap --force", "--jsno info all", "check"})
  void wrongUsageIsStatusTwoAndSendsNothing(String line) {
    assertThat(strait(line.split(" ", -1)).status()).isEqualTo(2);
    assertThat(node.requests).isEmpty();
  }

  @Test
  void helpAndVersionNeedNoNode() {
    env.put("STRAIT_URL", deadUrl());

    assertThat(strait("--version").out()).isEqualTo("strait " + Version.current() + "\n");
    assertThat(strait("--help").out()).contains("strait replicate NAME", "STRAIT_URL");
    assertThat(strait("replicate", "--help").out()).contains("--overwrite");
    assertThat(strait("help").out()).contains("ADD REPLICAT");
    assertThat(strait("help", "add", "rep").out()).contains("EXTSEQNO n").doesNotContain("TRANLOG");
    assertThat(strait("help", "parameters").out()).contains("MAPEXCLUDE");
    assertThat(strait("help", "cachemgr").out()).contains("CACHEMGR has no effect");
    assertThat(strait("help", "tabel").err()).contains("did you mean TABLE?");
  }

  @Test
  void theClassArchiveRunRunsItsCommands() throws IOException {
    assertThat(ClassArchiveRun.runCommands()).isZero();
  }
}
