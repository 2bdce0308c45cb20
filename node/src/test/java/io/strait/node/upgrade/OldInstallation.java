package io.strait.node.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.testing.Programs;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * What release 0.1.0 left behind, restored under a node of this release. {@code
 * scripts/upgrade-fixtures} made it, and tells how. No process runs, and no connection leads
 * anywhere until a test gives it a URL.
 */
final class OldInstallation implements AutoCloseable {
  private static final Path FIXTURES =
      Programs.inCheckout("node/src/test/resources/io/strait/node/upgrade/journal.sql").getParent();

  static final Path EXPORTED_TRAIL = FIXTURES.resolve("mail.trail");

  /** Below the working folder, which the node shares. */
  static final Path DELIVERED = Path.of("target/upgrade");

  /** Sources and targets. With another server id than before, it passes for a promoted replica. */
  final TestMariaDb mariaDb = TestMariaDb.start();

  final TestDatabase postgres = TestPostgres.shared().newDatabase();
  final TestCluster cluster = TestCluster.builder().secret("the secret of the fixtures").build();

  void restore() throws IOException, SQLException {
    mariaDb.database("mysql").execute(text("mariadb.sql"));
    postgres.execute(text("postgres.sql"));

    Programs.run("rm", "-rf", DELIVERED.toString());
    Files.createDirectories(DELIVERED);
    Programs.run("tar", "-xzf", FIXTURES + "/delivered.tar.gz", "-C", DELIVERED.toString());

    Path home = Files.createDirectories(cluster.node(0).home());
    try (Connection journal = DriverManager.getConnection("jdbc:sqlite:" + home + "/journal.db");
        Statement statement = journal.createStatement()) {
      statement.executeUpdate(text("journal.sql"));
    }
    // So that no name server is asked for the stored connections' host.
    Path hosts = Files.writeString(home.resolve("hosts"), "127.0.0.1 localhost\n");
    cluster.node(0).javaOptions().add("-Djdk.net.hosts.file=" + hosts);
    cluster.startAll();
  }

  void connect(String connection, String url) {
    cluster.run("alter connection " + connection + ", url '" + url + "'");
  }

  @Override
  public void close() {
    cluster.close();
    postgres.close();
    mariaDb.close();
  }

  private static String text(String fixture) throws IOException {
    return Files.readString(FIXTURES.resolve(fixture), UTF_8);
  }
}
