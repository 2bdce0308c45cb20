package io.strait.node.endtoend;

import static io.strait.node.endtoend.Ends.NODE;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.ConsolePass;
import io.strait.config.api.Json;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.node.testing.TestBrowser;
import io.strait.node.testing.TestHttp;
import io.strait.node.testing.TestNode;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The web console, in a real browser. */
class ConsoleIT {
  private static final String MARKUP = "<img src=x><b>bold</b>";
  private static final String TABLE = "\"" + MARKUP + "\"";

  @AutoClose static final TestBrowser BROWSER = new TestBrowser();

  @RegisterExtension final Ends ends = new Ends();

  private final TestNode node = NODE.node(0);

  @AfterEach
  void forgetTheSession() {
    BROWSER.open(node.url() + "/console/icon.svg");
    BROWSER.evaluate("localStorage.clear()");
  }

  @Test
  void anOperatorFollowsAPipelineAndFixesItsAbend() {
    ends.both(
        "create table "
            + TABLE
            + " (id text primary key); create table t (id int primary key, v text)");
    ends.source.execute("insert into t values (1, 'only on the source')");
    ends.startClassic(
        "TABLE public.*;",
        "MAP public.t, TARGET public.t;\nMAP public.%s, TARGET public.%1$s, REPERROR (DEFAULT, DISCARD);"
            .formatted(TABLE));
    BROWSER.errors();
    BROWSER.open(link());
    BROWSER.awaitText(
        ".diagram",
        ends.name + "_src",
        ends.extract,
        ends.replicat,
        ends.name + "_tgt",
        "Running",
        "behind");
    assertThat(BROWSER.evaluate("location.href")).doesNotContain("ticket");

    ends.target.execute("insert into " + TABLE + " values ('" + MARKUP + "')");
    ends.source.execute(
        "insert into "
            + TABLE
            + " values ('"
            + MARKUP
            + "'); insert into t select generate_series(2, 900)");
    BROWSER.awaitMatch(".tile", "[1-9][\\d,]*/s");

    ends.source.execute("update t set v = 'lost' where id = 1");
    BROWSER.awaitText(".problem", "has abended", "TARGET_ROW_MISSING", "START");
    BROWSER.press(".problem", ends.replicat);
    BROWSER.awaitText("main", "End-to-end lag", "Abends\n1");
    showsAsText("Tables", "899");
    showsAsText("Parameters", "REPERROR");
    showsAsText("Discards", "The latest 2 of 2.");
    BROWSER.press("main", "Report");
    BROWSER.awaitText("table", "ABENDED.");

    ends.target.execute("insert into t values (1, 'fixed')");
    BROWSER.press(".heading", "Start");
    BROWSER.awaitText(".heading", "Running");
    ends.assertSame();
    BROWSER.press(".heading", "Stop");
    BROWSER.press("dialog", "Stop");
    NODE.awaitStatus(ends.replicat, ProcessInfo.Status.STOPPED);

    NODE.importParams(
        ends.name + "_map",
        ends.named(
            "MAPPING @_map\nUSERIDALIAS @_tgt\nTARGET public.short\nCHECK brief (length(id) < 5)\nQUERY select id from "
                + TABLE
                + ";"));
    ends.target.execute("create table short (id text primary key)");
    ends.run("add mapping @_map");

    BROWSER.open(node.url() + "/#/processes/" + ends.name + "_map");
    BROWSER.press(".heading", "Run");
    BROWSER.press("dialog", "Run");
    BROWSER.awaitText("#notices", "has run");
    showsAsText("Rejects", "'brief'");

    shows("Trails", ends.name, ends.extract);
    shows("Events", ends.replicat + ": ABENDED.");
    shows("Audit", "STOP REPLICAT " + ends.replicat);
    shows("Runs", ends.name + "_map", "Done");
    shows("Nodes", node.address(), ends.extract);
    assertThat(BROWSER.errors()).isEmpty();

    BROWSER.press(".node", "Drain");
    BROWSER.press("dialog", "Drain");
    BROWSER.awaitText(
        ".notice.bad",
        NODE.runFailing("drain node " + node.address()).strip().substring("ERROR: x".length()));
    var copy =
        new TestHttp(node, BROWSER.evaluate("JSON.parse(localStorage['strait-session']).pass"));
    BROWSER.press("header", "Sign out");
    BROWSER.awaitText("form", "Sign in");
    assertThat(BROWSER.count(".notice, dialog *")).isZero();
    assertThat(BROWSER.evaluate("location.hash")).isEmpty();
    assertThat(command(copy, "info all")).isEqualTo(401);
  }

  @Test
  void aViewerOnlyLooksAndOnlyWhileTheTokenLasts() {
    String token =
        NODE.cli().reply(Reply.NewToken.class, "add token " + ends.name + ", role viewer").token();
    ends.run("add replicat @_rep, exttrail ./dirdat/@");
    BROWSER.open(node.url() + "/#/processes");
    BROWSER.type("input[type=password]", "not the secret\n");
    BROWSER.awaitText("form", "The secret is missing or wrong");
    BROWSER.type("input[type=password]", " " + token + " \n");
    BROWSER.awaitText("table", ends.replicat, "Stopped");
    assertThat(BROWSER.count("main button:enabled")).isZero();
    assertThat(BROWSER.evaluate("JSON.stringify([localStorage, document.cookie])"))
        .doesNotContain(token);
    var session =
        new TestHttp(node, BROWSER.evaluate("JSON.parse(localStorage['strait-session']).pass"));
    assertThat(command(session, "start " + ends.replicat)).isEqualTo(403);

    ends.run("delete token @");
    BROWSER.awaitText("form", "The session has ended");
  }

  @Test
  void aLinkWorksOnceAndGivesNoMoreThanAnOperatorHas() {
    var ticket = new TestHttp(node, URI.create(link()).getFragment());
    assertThat(command(ticket, "info all")).isEqualTo(401);
    var session =
        new TestHttp(
            node,
            Json.read(ticket.post("/api/v1/console/sessions", "").body(), ConsolePass.class)
                .pass());
    assertThat(ticket.post("/api/v1/console/sessions", "").statusCode()).isEqualTo(401);

    assertThat(command(session, "stop " + ends.name + "*")).isEqualTo(200);
    assertThat(command(session, "add token more, role viewer")).isEqualTo(403);
    assertThat(session.post("/api/v1/console/sessions", "").statusCode()).isEqualTo(403);
    assertThat(session.post(Api.CONSOLE_TICKETS, "").statusCode()).isEqualTo(403);

    var stranger = new TestHttp(node, "");
    assertThat(stranger.get("/api/v1/status").statusCode()).isEqualTo(401);
    assertThat(stranger.get("/console/%2e%2e/openapi.json").statusCode()).isEqualTo(404);
    assertThat(stranger.get("/").headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'")
        .doesNotContain("unsafe");
  }

  private static String link() {
    return NODE.run("console").lines().findFirst().orElseThrow();
  }

  private static int command(TestHttp client, String text) {
    return client.post(Api.COMMANDS, Json.write(new CommandRequest(text, null))).statusCode();
  }

  private static void shows(String page, String... texts) {
    BROWSER.press("header", page);
    BROWSER.awaitText("main", texts);
  }

  private static void showsAsText(String tab, String beside) {
    BROWSER.press("main", tab);
    BROWSER.awaitText("main", beside, MARKUP);
    assertThat(BROWSER.count("main img, main b")).isZero();
  }
}
