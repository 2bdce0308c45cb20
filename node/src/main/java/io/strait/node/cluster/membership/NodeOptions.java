package io.strait.node.cluster.membership;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node was started.
 *
 * @param journalUrl null for the embedded journal
 * @param join cluster addresses that must, if anything listens there, belong to this journal
 * @param tls whether the API is HTTPS even on loopback
 */
public record NodeOptions(
    Path home,
    String host,
    int port,
    int clusterPort,
    @Nullable String journalUrl,
    List<InetSocketAddress> join,
    boolean tls,
    @Nullable Certificate certificate) {

  /** The operator's own, as two PEM files. */
  public record Certificate(Path chain, Path key) {}

  public String address() {
    return withPort(clusterPort);
  }

  public String api() {
    return withPort(port);
  }

  /** An IPv6 address is in brackets. */
  public String uriHost() {
    return host.contains(":") ? "[" + host + "]" : host;
  }

  private String withPort(int number) {
    return uriHost() + ":" + number;
  }

  @Override
  public String toString() {
    return address(); // the journal's URL has a password
  }
}
