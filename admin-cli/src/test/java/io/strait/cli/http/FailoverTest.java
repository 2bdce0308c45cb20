package io.strait.cli.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.cli.CliFixture;
import io.strait.cli.MockNode;
import io.strait.cli.MockNode.Response;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FailoverTest extends CliFixture {
  private static final Duration SHORT = Duration.ofMillis(300);

  private final MockNode second = new MockNode();

  @AfterEach
  void closeSecond() {
    second.close();
  }

  @Test
  void nothingListeningIsStatusThree() {
    env.put("STRAIT_URL", deadUrl());
    patience = new Patience(SHORT, SHORT, Duration.ofDays(1), Duration.ofDays(1));

    Result result = strait("info", "all");

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.err()).contains("no node answered", "strait node", deadUrl());
  }

  @Test
  void skipsDeadAndFrozenNodesAndRemembersTheLiveOne() {
    node.freeze();
    env.put("STRAIT_URL", String.join(",", deadUrl(), node.url(), second.url()));

    assertThat(script("delete a\ndelete b").status()).isZero();

    assertThat(second.commands()).containsExactly("delete a", "delete b");
  }

  @Test
  void evenAnUnrepeatableCommandIsSentAgainAfter503() {
    node.answersInTurn(Response.failure(503, "a"), Response.failure(503, "b"), Response.done());

    assertThat(strait("delete", "a").status()).isZero();

    assertThat(node.requests).hasSize(3);
  }

  @Test
  void givesUpOn503WithTheReason() {
    patience = new Patience(SHORT, LONG, SHORT, LONG);
    node.answersInTurn(Response.failure(503, "the journal is unreachable"));

    Result result = strait("info", "all");

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.err()).contains("no node is ready", "the journal is unreachable");
  }

  @Test
  void onlyARepeatableCommandIsSentAgainAfterABreak() {
    node.answersInTurn(Response.BREAK);
    env.put("STRAIT_URL", node.url() + "," + second.url());

    Result delete = strait("delete", "a");
    Result info = strait("info", "a");

    assertThat(delete.status()).isEqualTo(3);
    assertThat(delete.err()).contains("may have taken effect");
    assertThat(info.status()).isZero();
    assertThat(node.commands()).containsExactly("delete a", "info a");
    assertThat(second.commands()).containsExactly("info a");
  }

  @Test
  void leavesANodeThatFreezesWithTheRequest() {
    patience = new Patience(SHORT, SHORT, LONG, LONG);
    node.answersInTurn(Response.FREEZE);
    env.put("STRAIT_URL", node.url() + "," + second.url());

    assertThat(strait("wait", "a").status()).isZero();

    assertThat(second.commands()).containsExactly("wait a");
  }

  @Test
  void waitsForASlowNodeThatAnswersPings() {
    patience = new Patience(SHORT, Duration.ofSeconds(1), LONG, LONG);
    node.answers(
        request -> {
          await().until(() -> node.pings.get() >= 5);
          return Response.done();
        });

    assertThat(strait("delete", "a").status()).isZero();
  }

  @Test
  void waitOutlastsTheUsualPatience() {
    patience = new Patience(SHORT, LONG, Duration.ZERO, LONG);
    node.answersInTurn(Response.BREAK, Response.failure(503, "moving"), Response.done());

    assertThat(strait("wait", "a").status()).isZero();
  }

  @Test
  void waitGivesUpAfterAnOutage() {
    patience = new Patience(SHORT, LONG, LONG, SHORT);
    env.put("STRAIT_URL", deadUrl());

    assertThat(strait("wait", "a").status()).isEqualTo(3);
  }
}
