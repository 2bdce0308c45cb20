package io.strait.node.drill;

import io.strait.node.testing.Programs;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * The network namespaces that scripts/drill has made: one for each node, and the hub, which holds
 * their bridge, the databases and this JVM. Packets are dropped where they arrive, so a sender
 * learns nothing.
 */
final class Network {
  static final String PROPERTY = "strait.drill.namespaces";

  private static final String SUBNET = "10.77.0.";
  private static final String HUB_ADDRESS = SUBNET + "254";
  private static final String HUB = System.getProperty(PROPERTY) + "-hub";

  static final String LISTEN = "listen_addresses = '127.0.0.1," + HUB_ADDRESS + "'";

  private final List<TestNode> nodes;

  Network(TestCluster cluster) {
    nodes = cluster.nodes();
    nodes.forEach(node -> node.placeIn(namespace(node), address(node)));
    heal();
  }

  /** Lets the nodes in, and returns the URL by which they reach the database. */
  static String share(TestPostgres server, TestDatabase database) throws IOException {
    Files.writeString(
        server.dataDirectory().resolve("pg_hba.conf"),
        "host all all " + SUBNET + "0/24 scram-sha-256\n",
        StandardOpenOption.APPEND);
    database.execute("SELECT pg_reload_conf()");
    return database.url().replace("//127.0.0.1:", "//" + HUB_ADDRESS + ":");
  }

  void separate(TestNode one, TestNode other) {
    drop(namespace(one), "ip saddr " + address(other));
    drop(namespace(other), "ip saddr " + address(one));
  }

  void separate(TestNode node, TestPostgres server) {
    drop(namespace(node), "ip saddr " + HUB_ADDRESS + " tcp sport " + server.port());
    drop(HUB, "ip saddr " + address(node) + " tcp dport " + server.port());
  }

  void heal() {
    Stream.concat(Stream.of(HUB), nodes.stream().map(this::namespace))
        .forEach(
            namespace ->
                nft(
                    namespace,
                    "add table ip drill; flush table ip drill;"
                        + " add chain ip drill arriving { type filter hook input priority 0; }"));
  }

  private String namespace(TestNode node) {
    return System.getProperty(PROPERTY) + "-" + (nodes.indexOf(node) + 1);
  }

  private String address(TestNode node) {
    return SUBNET + (nodes.indexOf(node) + 1);
  }

  private static void drop(String namespace, String match) {
    nft(namespace, "add rule ip drill arriving " + match + " drop");
  }

  private static void nft(String namespace, String commands) {
    Programs.run("ip", "netns", "exec", namespace, "nft", commands);
  }
}
