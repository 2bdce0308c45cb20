package io.strait.config.api;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where a node's API is. The host is in lower case, and in brackets if it is an IPv6 address. */
public record NodeUrl(boolean tls, String host, int port) {
  /** By spelling, not by a lookup, whose answer can change before the connection is made. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.(0|[1-9][0-9]{0,2})){3}|\\[(::1|(0:){7}1)]");

  /** Reads {@code [http[s]://]host[:port]}. With no scheme, only loopback is plain. */
  public static Optional<NodeUrl> parse(String text) {
    boolean hasScheme = text.contains("://");
    URI given;
    try {
      given = new URI((hasScheme ? text : "http://" + text).toLowerCase(Locale.ROOT));
    } catch (URISyntaxException malformed) {
      return Optional.empty();
    }
    boolean plain = "http".equals(given.getScheme());
    String host = given.getHost();
    if (!(plain || "https".equals(given.getScheme()))
        || host == null
        || given.getPort() > 65_535
        || given.getUserInfo() != null
        || given.getQuery() != null
        || given.getFragment() != null
        || given.getPath().length() > 1) {
      return Optional.empty();
    }
    int port = given.getPort() < 0 ? Api.DEFAULT_PORT : given.getPort();
    return Optional.of(new NodeUrl(hasScheme ? !plain : !isLoopback(host), host, port));
  }

  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  /** Whether a credential would cross a network in the clear. */
  public boolean isExposed() {
    return !tls && !isLoopback(host);
  }

  public String hostAndPort() {
    return host + ":" + port;
  }

  public URI uri() {
    return URI.create((tls ? "https://" : "http://") + hostAndPort());
  }
}
