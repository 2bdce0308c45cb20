package io.strait.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.CliFixture;
import io.strait.cli.MockNode;
import io.strait.cli.MockNode.Response;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.Discards;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionTest extends CliFixture {
  @BeforeEach
  void failWhatIsBad() {
    node.answers(
        request ->
            request.command().command().contains("bad")
                ? Response.failure(400, "no")
                : Response.done());
  }

  @Test
  void aScriptStopsAtItsFirstError() {
    Result result = script("\uFEFF-- go\r\nstart a\r\n\r\nstart bad\r\nstart c\r\n");

    assertThat(result).isEqualTo(new Result(1, "done\n", "ERROR: stdin:4: no\n"));
    assertThat(node.commands()).containsExactly("start a", "start bad");
  }

  @Test
  void obeyGoesOnAndFailsAtTheEnd() throws IOException {
    String file = file("my set-up.oby", "start bad\nstrat b\nstart c");

    Result result = strait("obey", file);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(file + ":1: no", file + ":2:1: ", "2 commands of " + file);
    assertThat(node.commands()).containsExactly("start bad", "start c");
  }

  @Test
  void obeyStopsWhenNoNodeAnswers() throws IOException {
    env.put("STRAIT_URL", deadUrl());

    Result result = strait("obey", file("a.oby", "start a\nhelp"));

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void exitEndsEveryScript() throws IOException {
    Result result = script("obey " + file("a.oby", "start a\nexit\nstart b") + "\nstart c");

    assertThat(result.status()).isZero();
    assertThat(node.commands()).containsExactly("start a");
  }

  @Test
  void aFileThatObeysItselfRunsOnce() throws IOException {
    Result result = strait("obey", file("a.oby", "start a\nobey " + folder.resolve("./a.oby")));

    assertThat(result.err()).contains("already being obeyed");
    assertThat(node.commands()).containsExactly("start a");
  }

  @Test
  void obeyNestsToItsLimit() throws IOException {
    String outer = file("0.oby", "start a");
    for (int depth = 1; depth < Session.MAX_OBEY_DEPTH; depth++) {
      outer = file(depth + ".oby", "obey " + outer);
    }

    assertThat(strait("obey", outer).status()).isZero();
    assertThat(strait("obey", file("top.oby", "obey " + outer)).err())
        .contains("more than 16 deep");
    assertThat(node.commands()).hasSize(1);
  }

  @Test
  void aLoginLastsUntilTheNextOneEvenIfThatFails() throws IOException {
    String commands =
        """
        dblogin useridalias One
        add trandata s.a
        dblogin useridalias bad
        add trandata s.b
        dblogin useridalias two
        add trandata s.c
        dblogin userid u, pasword p
        add trandata s.d
        """;

    strait("obey", file("a.oby", commands));

    assertThat(node.requests)
        .map(MockNode.Request::command)
        .filteredOn(request -> request.command().startsWith("add"))
        .map(CommandRequest::login)
        .containsExactly("dblogin useridalias One", null, "dblogin useridalias two", null);
  }

  @Test
  void historyRunsCommandsAgainAndShowsNoPassword() {
    Result result =
        script(
            "start a\ndblogin userid u@c, password hunter2\nstop b\n!\n!1\n!dbl\n! -2\nhistory 20\n!99");
    assertThat(node.commands())
        .hasSize(7)
        .endsWith("stop b", "start a", "dblogin userid u@c, password hunter2", "start a");
    assertThat(result.out())
        .contains("1: start a", "2: DBLOGIN (not shown")
        .doesNotContain("hunter2");
    assertThat(result.err()).contains("no such command");
  }

  @Test
  void anObeyFileHasItsOwnHistory() throws IOException {
    Path file = Files.writeString(folder.resolve("again.oby"), "start b\n!\n!1\n");

    script("start a\nobey " + file + "\n!start");

    assertThat(node.commands())
        .containsExactly("start a", "start b", "start b", "start b", "start a");
  }

  @Test
  void aShellCommandRunsHereAndGetsOnlyItsOwnLine() {
    Path out = folder.resolve("out");
    Result result =
        script("sh echo one -- two > " + out + "; true &\nstart a\nshell exit 3\nstart b");

    assertThat(out).hasContent("one -- two");

    assertThat(result.err()).contains("stdin:3: the program ended with status 3");
    assertThat(node.commands()).containsExactly("start a");
  }

  @Test
  void discardsAreFetchedPageByPage() {
    node.answersInTurn(
        Response.ok(new Discards("r", 2, List.of(new Discards.Item(7, "then", "first")), true)),
        Response.ok(new Discards("r", 2, List.of(new Discards.Item(9, "now", "second")), false)));
    assertThat(strait("view discard r").out())
        .containsSubsequence("first", "second", "r has 2 discarded records");
    assertThat(node.commands()).endsWith("VIEW DISCARD r, AFTER 7");
  }
}
