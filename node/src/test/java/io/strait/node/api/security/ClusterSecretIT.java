package io.strait.node.api.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.Reply;
import io.strait.node.cluster.secrets.Keyring;
import io.strait.node.cluster.secrets.Secret;
import io.strait.node.cluster.secrets.ShownIdentity;
import io.strait.node.cluster.secrets.TlsIdentity;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import io.strait.node.testing.TestProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A cluster of two nodes, whose secret the last test changes. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterSecretIT {
  private static final String NEW_SECRET = "a new secret for the cluster";

  private static TestDatabase journal;
  private static TestProxy toJournal;
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    journal = TestPostgres.shared().newDatabase();
    toJournal = TestProxy.to(TestPostgres.shared().port());
    cluster = TestCluster.builder().nodes(2).journal(toJournal.url(journal)).start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
    toJournal.close();
    journal.close();
  }

  @Test
  void aNodeWithAnotherSecretIsRefusedInOneLine() {
    TestNode stranger = cluster.addNode();
    stranger.environment().put("STRAIT_SECRET", "some other cluster's secret");

    stranger.start();

    assertThat(stranger.awaitExit()).isEqualTo(1);
    assertThat(stranger.log().lines())
        .singleElement()
        .asString()
        .contains("secret is not that of this journal database");
    assertThat(cluster.members()).hasSize(2);
  }

  @Test
  void theClusterPortTalksToNoStranger() throws GeneralSecurityException, IOException {
    KeyManager[] ownKey = {
      new ShownIdentity(
          TlsIdentity.selfSigned(TlsIdentity.newKeyPair(), "CN=Strait node", List.of()))
    };
    for (KeyManager[] shown : List.of(ownKey, new KeyManager[0])) {
      Credulous trust = new Credulous();
      SSLContext stranger = SSLContext.getInstance("TLS");
      stranger.init(shown, new TrustManager[] {trust}, null);

      assertThat(isHungUpOn(stranger)).isTrue();
      assertThat(trust.server).isEqualTo("CN=Strait node");
    }
    cluster.awaitAllUp();
  }

  @Test
  void aTokenIsAddedAndRevokedOnEveryNode() {
    TestCli first = cluster.cli(cluster.node(0));
    String token = first.reply(Reply.NewToken.class, "add token brief, role viewer").token();
    TestCli elsewhere = cluster.cli(cluster.node(1)).with("STRAIT_TOKEN", token);
    elsewhere.run("info all").succeeded();
    assertThat(journal.rows("SELECT * FROM strait.token").toString())
        .contains("brief")
        .doesNotContain(token);

    first.run("delete token brief").succeeded();

    TestCluster.await("the other node refuses it")
        .untilAsserted(() -> assertThat(elsewhere.run("info all").failed()).contains("revoked"));
    assertThat(first.with("STRAIT_SECRET", NEW_SECRET).run("info all").failed())
        .contains("refused the secret");
  }

  @Test
  void theSecretIsEnoughWhileTheJournalIsAway() {
    toJournal.refuse();
    toJournal.cut();
    try {
      TestCluster.await("the node notices")
          .until(() -> cluster.node(0).log().contains("The journal database is unavailable"));

      assertThat(cluster.members()).hasSize(2);
    } finally {
      toJournal.pass();
    }
    TestCluster.await("the journal is back").untilAsserted(() -> cluster.run("view audit"));
    cluster.awaitAllUp();
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void theSecretChangesByARollingRestart() {
    try (TestDatabase source = TestPostgres.shared().newDatabase();
        TestDatabase target = TestPostgres.shared().newDatabase()) {
      source.execute("CREATE TABLE log (n int)");
      cluster.replicate("live", source, target, "public.log");
      String token =
          cluster.cli().reply(Reply.NewToken.class, "add token op, role operator").token();
      TestCli operator = cluster.cli().with("STRAIT_TOKEN", token);
      TestCli byOld = cluster.cli(cluster.node(0));

      for (TestNode node : cluster.nodes().subList(0, 2)) {
        byOld.run("info all").succeeded();
        node.terminate();
        source.execute("INSERT INTO log VALUES (1)");
        operator.run("wait live_rep").succeeded();
        node.environment().put("STRAIT_OLD_SECRET", cluster.secret());
        node.environment().put("STRAIT_SECRET", NEW_SECRET);
        node.start();
        TestCli byNew = cluster.cli(node).with("STRAIT_SECRET", NEW_SECRET);
        TestCluster.await(node + " is back").untilAsserted(() -> byNew.run("info all").succeeded());
      }

      source.execute("INSERT INTO log VALUES (2)");
      operator.run("wait live_rep").succeeded();
      assertThat(target.rows("SELECT n FROM log ORDER BY n")).containsExactly("1", "1", "2");
      for (TestNode node : cluster.nodes().subList(0, 2)) {
        TestCluster.await(node + " refuses the old secret")
            .untilAsserted(
                () -> assertThat(cluster.cli(node).run("info all").failed()).contains("refused"));
      }
      Keyring keyring =
          Keyring.parse(journal.rows("SELECT keyring FROM strait.cluster_identity").get(0));
      assertThat(keyring.slotOf(new Secret(cluster.secret()))).isEmpty();
      assertThat(keyring.slotOf(new Secret(NEW_SECRET))).isPresent();
      operator.run("stop *").succeeded();
    }
  }

  /** A node says nothing first, so a peer that it had accepted would wait until it timed out. */
  private static boolean isHungUpOn(SSLContext client) throws IOException {
    int port = cluster.node(0).clusterPort();
    try (Socket socket =
        client.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(20_000);
      try {
        return socket.getInputStream().read() == -1;
      } catch (SSLException | SocketException refused) {
        return true;
      }
    }
  }

  private static final class Credulous implements X509TrustManager {
    String server;

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) {
      server = chain[0].getSubjectX500Principal().getName();
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
