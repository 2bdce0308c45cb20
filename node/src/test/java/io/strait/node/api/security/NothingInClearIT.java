package io.strait.node.api.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ConsolePass;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestHttp;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a node leaves on its disk, and what of it holds after a restart with a new secret. */
class NothingInClearIT {
  private static final String MARKER = "MARKER";
  private static final String NEW_SECRET = "a new secret that is long enough to be one";
  private static final String SESSIONS = "/api/v1/console/sessions";

  @Test
  void valuesOfAnEncryptedTrailAreOnlyShownToCallersAndASignOutLasts() throws IOException {
    try (TestDatabase source = TestPostgres.shared().newDatabase();
        TestDatabase target = TestPostgres.shared().newDatabase();
        TestCluster cluster = TestCluster.single()) {
      String tables =
          "create table lax (id text primary key); create table strict (id text primary key)";
      source.execute(tables);
      target.execute(
          tables + "; insert into lax values ('MARKER-1'); insert into strict values ('MARKER-2')");
      cluster.script(
          "add connection src, url '%s'\nadd connection tgt, url '%s'"
              .formatted(source.url(), target.url()));
      cluster.importParams(
          "ext", "EXTRACT ext\nUSERIDALIAS src\nENCRYPTTRAIL\nEXTTRAIL aa\nTABLE public.*;");
      cluster.importParams(
          "rep",
          """
          REPLICAT rep
          USERIDALIAS tgt
          MAP public.lax, TARGET public.lax, REPERROR (DEFAULT, DISCARD);
          MAP public.strict, TARGET public.strict;""");
      cluster.script(
          """
          add extract ext, tranlog, begin now
          add exttrail aa, extract ext
          add replicat rep, exttrail aa
          start *""");
      source.execute("insert into lax values ('MARKER-1')");
      source.execute("insert into strict values ('MARKER-2')");
      assertThat(cluster.runFailing("wait rep, timeout 60")).contains("MARKER-2");
      cluster.cli().run("start rep");
      cluster.runFailing("wait rep, timeout 60");

      TestNode node = cluster.node(0);
      var viewer =
          new TestHttp(
              node, cluster.cli().reply(Reply.NewToken.class, "add token v, role viewer").token());
      TestHttp ended = signIn(viewer);
      TestHttp other = signIn(viewer);
      assertThat(ended.delete(SESSIONS).statusCode()).isEqualTo(200);
      assertThat(ended.get("/api/v1/status").statusCode()).isEqualTo(401);

      node.kill();
      try (Stream<Path> files = Files.walk(node.home())) {
        assertThat(files.filter(Files::isRegularFile).toList())
            .isNotEmpty()
            .allSatisfy(
                file ->
                    assertThat(Files.readString(file, ISO_8859_1).contains(MARKER))
                        .as("%s", file)
                        .isFalse());
      }
      assertThat(node.log()).contains("ABENDED. TARGET_ROW_EXISTS").doesNotContain(MARKER);

      node.start();
      cluster.awaitAllUp();
      assertThat(ended.get("/api/v1/status").statusCode()).isEqualTo(401);
      assertThat(other.get("/api/v1/status").statusCode()).isEqualTo(200);

      node.kill();
      node.environment().put("STRAIT_OLD_SECRET", cluster.secret());
      node.environment().put("STRAIT_SECRET", NEW_SECRET);
      node.start();
      TestCli cli = cluster.cli().with("STRAIT_SECRET", NEW_SECRET);
      TestCluster.await("the abend is shown again")
          .untilAsserted(() -> assertThat(cli.run("info rep").succeeded()).contains("MARKER-2"));
      assertThat(cli.run("view discard rep").succeeded()).contains("MARKER-1");
      assertThat(cli.run("view report rep").succeeded()).contains("MARKER-2");
      cli.run("stop *").succeeded();
      cli.run("delete *").succeeded();
    }
  }

  private static TestHttp signIn(TestHttp holder) {
    return new TestHttp(
        holder.node(), Json.read(holder.post(SESSIONS, "").body(), ConsolePass.class).pass());
  }
}
