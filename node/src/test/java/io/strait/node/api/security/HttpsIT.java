package io.strait.node.api.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.strait.config.access.NodeTrust;
import io.strait.config.access.SecretKeys;
import io.strait.config.api.Api;
import io.strait.config.api.ProcessInfo.Status;
import io.strait.config.api.Reply;
import io.strait.node.cluster.secrets.PemFiles;
import io.strait.node.cluster.secrets.ShownIdentity;
import io.strait.node.cluster.secrets.TlsIdentity;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.node.testing.TestProxy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two clusters of one node: the first makes its certificate, and the second has its operator's. */
class HttpsIT {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static TestCluster other;
  private static TestCli admin;
  private static TestCli otherAdmin;

  @BeforeAll
  static void start() throws Exception {
    PemFiles own = PemFiles.write(folder, "own");
    cluster = TestCluster.builder().arguments("--tls").build();
    other =
        TestCluster.builder()
            .arguments(
                "--tls-cert", own.certificate().toString(), "--tls-key", own.key().toString())
            .build();
    cluster.node(0).start();
    other.node(0).start();
    admin = cluster.cli().with("STRAIT_URL", url(cluster.node(0).port()));
    otherAdmin =
        other
            .cli()
            .with("STRAIT_URL", "https://localhost:" + other.node(0).port())
            .with("STRAIT_CA", own.certificate().toString());
    for (TestCli cli : List.of(admin, otherAdmin)) {
      TestCluster.await("a node").untilAsserted(() -> cli.run("info all").succeeded());
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
    other.close();
  }

  @Test
  void eachRoleDoesItsOwnWorkAndNoMore() {
    TestCli viewer = holding(token("vera", "viewer"));
    TestCli operator = holding(token("otto", "operator"));
    TestCli administrator = holding(token("ada", "administrator"));
    TestCli pump = holding(token("far", "pump"));

    assertThat(viewer.run("info token otto").succeeded()).contains("operator", "secret");
    assertThat(viewer.run("stop none*").failed()).contains("needs the role operator");
    operator.run("stop none*").succeeded();
    assertThat(operator.run("add token mine, role administrator").failed())
        .contains("needs the role administrator");
    assertThat(
            operator
                .run("replicate", "r", "--from", "jdbc:a", "--to", "jdbc:b", "--tables", "s.*")
                .failed())
        .contains("needs the role administrator");
    assertThat(pump.run("info all").failed()).contains("far has the role pump");
    assertThat(administrator.run("add token vera, role pump").failed()).contains("already");

    administrator.run("delete token vera").succeeded();
    assertThat(viewer.run("info all").failed()).contains("refused the token");
  }

  @Test
  void theAuditLogSaysWhoDidWhatAndShowsNoCredential() {
    String token = token("audrey", "administrator");
    TestCli audrey = holding(token);
    audrey
        .run(
            "add connection db, url 'jdbc:postgresql://127.0.0.1/d?password=hunter2', password hunter2")
        .succeeded();
    audrey.run("delete exttrail " + token).failed();
    audrey.run("info all").succeeded();
    audrey.run("delete token audrey").succeeded();
    audrey.run("delete connection db").failed();

    List<String> entries =
        admin.reply(Reply.Audit.class, "view audit last 5").entries().stream()
            .map(
                entry ->
                    String.join(" | ", entry.who(), entry.from(), entry.what(), entry.outcome()))
            .toList();

    assertThat(entries.get(2)).startsWith("audrey | 127.0.0.1 | delete exttrail *** | failed: ");
    assertThat(entries)
        .containsSubsequence(
            "secret | 127.0.0.1 | add token audrey, role administrator | done",
            "audrey | 127.0.0.1 | ADD CONNECTION db, URL jdbc:postgresql://127.0.0.1/d?***, PASSWORD *** | done",
            "audrey | 127.0.0.1 | delete token audrey | done",
            "unknown | 127.0.0.1 | POST /api/v1/commands | refused: the token is unknown or revoked");
    assertThat(admin.run("view audit").succeeded() + cluster.node(0).log())
        .contains("audrey")
        .doesNotContain("hunter2", token, cluster.secret());
  }

  @Test
  void anotherClustersCredentialIsNotSent() {
    String foreign = otherAdmin.reply(Reply.NewToken.class, "add token t, role viewer").token();

    assertThat(admin.with("STRAIT_SECRET", other.secret()).run("info all").failed())
        .contains("nothing was sent", "another secret");
    assertThat(holding(foreign).run("info all").failed())
        .contains("nothing was sent", "did not issue the token");
    otherAdmin.with("STRAIT_TOKEN", foreign).run("info all").succeeded();
  }

  @Test
  void anOperatorsCertificateNeedsItsAuthorityAndItsHostName() {
    assertThat(otherAdmin.with("STRAIT_CA", "").run("info all").failed())
        .contains("nothing was sent", "STRAIT_CA");
    assertThat(otherAdmin.with("STRAIT_URL", url(other.node(0).port())).run("info all").failed())
        .contains("nothing was sent", "host name");
  }

  @Test
  void anImpostorWithACopyOfTheProofGetsNoRequest() throws Exception {
    List<String> proofs;
    try (SSLSocket real = connect(cluster.node(0).port())) {
      var certificate = (X509Certificate) real.getSession().getPeerCertificates()[0];
      proofs =
          certificate.getSubjectAlternativeNames().stream()
              .map(name -> (String) name.get(1))
              .toList();
    }
    TlsIdentity copy = TlsIdentity.selfSigned(TlsIdentity.newKeyPair(), "CN=Strait node", proofs);
    AtomicInteger requests = new AtomicInteger();
    HttpsServer impostor = HttpsServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    impostor.setHttpsConfigurator(new HttpsConfigurator(new ShownIdentity(copy).context()));
    impostor.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.close();
        });
    impostor.start();
    try {
      String url = url(impostor.getAddress().getPort());
      String token = token("careful", "administrator");

      assertThat(admin.with("STRAIT_URL", url).run("info all").failed())
          .contains("nothing was sent");
      assertThat(holding(token).with("STRAIT_URL", url).run("info all").failed())
          .contains("nothing was sent");
      admin.run("add connection fake, url " + url).succeeded();
      assertThat(admin.run("test connection fake").failed()).contains("another secret");
      admin.run("alter connection fake, password " + token).succeeded();
      assertThat(admin.run("test connection fake").failed()).contains("did not issue the token");
      admin.with("STRAIT_URL", url + "," + url(cluster.node(0).port())).run("info all").succeeded();
      assertThat(requests).hasValue(0);
    } finally {
      impostor.stop(0);
    }
  }

  @Test
  void aRequestThatIsTooLargeIsRefusedBeforeItsBody() throws IOException {
    String head =
        "POST %s HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\nContent-Length: %s\r\n\r\n"
            .formatted(Api.COMMANDS, token("big", "viewer"), Api.MAX_REQUEST_BYTES + 1);
    try (SSLSocket socket = connect(cluster.node(0).port())) {
      socket.getOutputStream().write(head.getBytes(UTF_8));

      assertThat(
              new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
          .startsWith("HTTP/1.1 413");
    }
  }

  @Test
  void moreStalledClientsThanThreadsKeepNobodyOut() throws IOException {
    List<Socket> stalled = new ArrayList<>();
    try {
      while (stalled.size() < 320) {
        Socket socket = new Socket(LOOPBACK, cluster.node(0).port());
        stalled.add(socket);
        socket.getOutputStream().write(22); // the first byte of a handshake
      }

      assertThat(admin.run("info cluster").succeeded()).contains("UP");
      stalled.get(0).setSoTimeout((int) TestCluster.PATIENCE.toMillis());
      assertThat(stalled.get(0).getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket socket : stalled) {
        socket.close();
      }
    }
  }

  @Test
  void aPumpReachesAnotherClusterWithItsTokenUntilThatIsRevoked() throws IOException {
    try (TestDatabase source = TestPostgres.shared().newDatabase();
        TestDatabase target = TestPostgres.shared().newDatabase();
        TestProxy link = TestProxy.to(cluster.node(0).port())) {
      source.execute("CREATE TABLE log (n int)");
      target.execute("CREATE TABLE log (n int)");
      otherAdmin
          .script(
              """
              add connection src, url '%s'
              add connection dr, url '%s', password '%s'
              import params %s
              import params %s
              add extract cap, tranlog, begin now
              add exttrail aa, extract cap
              add extract pmp, exttrailsource aa
              add rmttrail bb, extract pmp
              start *
              """
                  .formatted(
                      source.url(),
                      url(link.port()),
                      token("primary", "pump"),
                      params("cap", "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL aa\nTABLE public.log;"),
                      params(
                          "pmp",
                          "EXTRACT pmp\nRMTHOST 127.0.0.1, MGRPORT %s\nRMTTRAIL bb\nPASSTHRU\nTABLE public.log;"
                              .formatted(link.port()))))
          .succeeded();
      admin
          .script(
              """
              add connection tgt, url '%s'
              import params %s
              add replicat app, exttrail bb
              start app
              """
                  .formatted(
                      target.url(),
                      params(
                          "app",
                          "REPLICAT app\nUSERIDALIAS tgt\nMAP public.log, TARGET public.log;")))
          .succeeded();

      for (int n = 0; n < 10; n++) {
        source.execute("INSERT INTO log VALUES (" + n + ")");
        otherAdmin.run("wait pmp").succeeded();
      }
      TestCluster.await("the rows").until(() -> target.digests().equals(source.digests()));
      assertThat(link.connections()).as("connections for ten requests or more").isBetween(1L, 4L);
      assertThat(otherAdmin.run("test connection dr").succeeded()).contains("as primary");

      admin.run("delete token primary").succeeded();
      source.execute("INSERT INTO log VALUES (10)");

      TestCluster.await("the pump abends")
          .untilAsserted(
              () ->
                  assertThat(otherAdmin.reply(Reply.Processes.class, "info pmp").processes())
                      .singleElement()
                      .matches(pump -> pump.status() == Status.ABENDED));
      assertThat(otherAdmin.run("test connection dr").failed()).contains("revoked");
      assertThat(target.rows("SELECT count(*) FROM log")).containsExactly("10");
      otherAdmin.run("stop cap").succeeded();
      admin.run("stop app").succeeded();
    }
  }

  private static String token(String name, String role) {
    return admin.reply(Reply.NewToken.class, "add token " + name + ", role " + role).token();
  }

  private static TestCli holding(String token) {
    return admin.with("STRAIT_SECRET", "").with("STRAIT_TOKEN", token);
  }

  private static String url(int port) {
    return "https://127.0.0.1:" + port;
  }

  private static Path params(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name + ".prm"), text);
  }

  private static SSLSocket connect(int port) throws IOException {
    Socket socket =
        NodeTrust.bySecret(new SecretKeys(cluster.secret()), null).createSocket(LOOPBACK, port);
    socket.setSoTimeout((int) TestCluster.PATIENCE.toMillis());
    return (SSLSocket) socket;
  }
}
