package io.strait.node.cluster.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.strait.config.InputException;
import io.strait.config.access.Authorities;
import io.strait.config.access.NodeTrust;
import io.strait.config.access.Token;
import io.strait.config.api.Json;
import io.strait.config.api.NodeUrl;
import io.strait.config.api.Reply;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.secrets.Secret;
import io.strait.node.cluster.secrets.Vault;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * The cluster that a RMTHOST names a node of, and how to be let in there: with the token of the
 * connection that has its address, or else as a cluster with the same secret.
 *
 * <p>Invariant: off loopback, no byte of a request goes to a node that has not been verified.
 */
public final class RemoteCluster {
  /** The purpose of the key that lets in the pumps of a cluster with the same secret. */
  public static final String PUMP_KEY = "pump";

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(15);

  private final NodeUrl named;
  private final List<String> others;
  private final @Nullable Token token;
  private final Secret secret;
  private final String authorization;

  /** The JDK keeps a connection alive only for requests with this very factory. */
  private @Nullable SSLSocketFactory sockets;

  public RemoteCluster(ExtractParams.RemoteHost host, Catalog catalog, Vault vault, Secret secret) {
    this(connectionTo(host, catalog, vault), catalog, secret);
  }

  /** The endpoint is one that {@link #check} accepts. */
  public RemoteCluster(Endpoint endpoint, Catalog catalog, Secret secret) {
    this.secret = secret;
    named = NodeUrl.parse(endpoint.url()).orElseThrow();
    others = catalog.remoteNodes().getOrDefault(named.hostAndPort(), List.of());
    token = Optional.ofNullable(endpoint.password()).flatMap(Token::parse).orElse(null);
    authorization =
        "Bearer "
            + (token != null
                ? token.text()
                : Base64.getEncoder().encodeToString(secret.keyFor(PUMP_KEY)));
  }

  /** The {@code host:port} of a connection to a cluster; empty for one to a database. */
  public static Optional<String> addressOf(Endpoint endpoint) {
    return endpoint.url().startsWith("jdbc:")
        ? Optional.empty()
        : NodeUrl.parse(endpoint.url()).map(NodeUrl::hostAndPort);
  }

  /** Fails if a connection to a cluster has a login that no cluster would take. */
  public static void check(Endpoint endpoint) {
    String password = endpoint.password();
    if (endpoint.user() != null || (password != null && Token.parse(password).isEmpty())) {
      throw new InputException(
          "a connection to a cluster has no USER, and its PASSWORD is a token; make one there with"
              + " ADD TOKEN name, ROLE pump");
    }
  }

  private static Endpoint connectionTo(
      ExtractParams.RemoteHost host, Catalog catalog, Vault vault) {
    NodeUrl url =
        nodeAt(
            (host.host().contains(":") ? "[" + host.host() + "]" : host.host())
                + ":"
                + host.port());
    return catalog.connections().values().stream()
        .map(stored -> stored.open(vault))
        .filter(endpoint -> addressOf(endpoint).equals(Optional.of(url.hostAndPort())))
        .findFirst()
        .orElseGet(() -> new Endpoint(url.uri().toString(), null, null));
  }

  private static NodeUrl nodeAt(String hostAndPort) {
    return NodeUrl.parse(hostAndPort)
        .orElseThrow(
            () ->
                new Fault(
                    Code.REMOTE_REFUSED,
                    hostAndPort + " is not the address of a node.",
                    "Give a host name of letters, digits, dots and hyphens, or an IP address."));
  }

  /** As {@code host:port}. */
  String named() {
    return named.hostAndPort();
  }

  /** The nodes that it was last seen to have. */
  List<String> lastSeen() {
    return others;
  }

  /** Each node that it is known to have is at one or more of these. */
  public Set<String> addresses() {
    return addresses(named(), others);
  }

  /** A cluster's only node may be behind a proxy, so its own address is of no use. */
  static Set<String> addresses(String reached, List<String> nodes) {
    return Stream.concat(Stream.of(reached), nodes.stream().filter(any -> nodes.size() > 1))
        .collect(toSet());
  }

  /** Fails unless the cluster would take a trail. Returns which it is, and whom it took us for. */
  public String test() {
    try {
      HttpURLConnection request = request(named(), PumpProtocol.OPEN);
      request.getOutputStream().close();
      int status = request.getResponseCode();
      try (InputStream answer =
          status < 400 ? request.getInputStream() : request.getErrorStream()) {
        String body = answer == null ? "" : new String(answer.readNBytes(1 << 16), UTF_8);
        Reply reply = Json.read(body, Reply.class);
        if (reply instanceof Reply.Text greeting) {
          return greeting.text();
        }
        throw failedTest(
            reply instanceof Reply.Failure failure ? failure.error() : "HTTP status " + status);
      }
    } catch (IOException | InputException e) {
      throw failedTest(e.getMessage());
    }
  }

  private Fault failedTest(@Nullable String reason) {
    return new Fault(
        Code.REMOTE_REFUSED,
        Fault.sentence("The cluster at " + named() + " cannot be written to: " + reason),
        "");
  }

  /** A POST that has not been sent yet. */
  HttpURLConnection request(String node, String pathAndQuery) throws IOException {
    NodeUrl at = nodeAt(node);
    NodeUrl url = new NodeUrl(named.tls() || at.tls(), at.host(), at.port());
    HttpURLConnection request =
        (HttpURLConnection) url.uri().resolve(pathAndQuery).toURL().openConnection(Proxy.NO_PROXY);
    if (request instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets());
    }
    request.setRequestMethod("POST");
    request.setInstanceFollowRedirects(false);
    request.setDoOutput(true);
    request.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
    request.setReadTimeout((int) ANSWER_TIMEOUT.toMillis());
    request.setRequestProperty("Authorization", authorization);
    request.setRequestProperty("Content-Type", "application/octet-stream");
    return request;
  }

  private synchronized SSLSocketFactory sockets() {
    if (sockets == null) {
      // The secret's key also opens this cluster, so no authority's word is enough to be sent it.
      sockets =
          new AbortableSockets(
              token == null
                  ? NodeTrust.bySecret(secret.keys(), null)
                  : NodeTrust.byToken(token, new Authorities(System.getenv())));
    }
    return sockets;
  }
}
