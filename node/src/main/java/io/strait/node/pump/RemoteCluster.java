package io.strait.node.pump;

import io.strait.config.params.ExtractParams;
import io.strait.node.catalog.Catalog;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.security.Secret;
import io.strait.node.security.Vault;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;

/** The cluster that a RMTHOST names a node of, and how to be let in there. */
public final class RemoteCluster {
  /** The purpose of the key that lets in the pumps of a cluster with the same secret. */
  public static final String PUMP_KEY = "pump";

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(15);

  private final String named;
  private final List<String> others;
  private final byte[] credential;

  public RemoteCluster(ExtractParams.RemoteHost host, Catalog catalog, Vault vault, Secret secret) {
    named = (host.host().contains(":") ? "[" + host.host() + "]" : host.host()) + ":" + host.port();
    others = catalog.remoteNodes().getOrDefault(named, List.of());
    credential = secret.keyFor(PUMP_KEY);
  }

  /** As {@code host:port}. */
  String named() {
    return named;
  }

  /** The nodes that it was last seen to have. */
  List<String> lastSeen() {
    return others;
  }

  /** A POST that has not been sent yet. */
  HttpURLConnection request(String node, String pathAndQuery) throws IOException {
    URI uri = URI.create("http://" + node + pathAndQuery);
    if (!InetAddress.getByName(uri.getHost()).isLoopbackAddress()) {
      throw new Fault(
          Code.REMOTE_REFUSED, "Rows are not sent to " + node + " without encryption.", "");
    }
    HttpURLConnection request = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestMethod("POST");
    request.setInstanceFollowRedirects(false);
    request.setDoOutput(true);
    request.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
    request.setReadTimeout((int) ANSWER_TIMEOUT.toMillis());
    request.setRequestProperty(
        "Authorization", "Bearer " + Base64.getEncoder().encodeToString(credential));
    request.setRequestProperty("Content-Type", "application/octet-stream");
    return request;
  }
}
