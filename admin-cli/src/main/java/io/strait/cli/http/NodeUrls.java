package io.strait.cli.http;

import io.strait.cli.io.CliException;
import io.strait.config.api.Api;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads STRAIT_URL. Every address that it gives is one that the secret may be sent to. */
final class NodeUrls {
  /** By spelling, not by a lookup, whose answer can change before the connection is made. */
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.(0|[1-9][0-9]{0,2})){3}|\\[(::1|(0:){7}1)]");

  private NodeUrls() {}

  static List<URI> parse(String list) {
    var nodes = new ArrayList<URI>();
    for (String entry : list.split("[,\\s]+", -1)) {
      if (!entry.isEmpty()) {
        nodes.add(node(entry));
      }
    }
    return nodes.isEmpty() ? List.of(node("127.0.0.1")) : nodes;
  }

  private static URI node(String entry) {
    URI given;
    try {
      given = new URI((entry.contains("://") ? entry : "http://" + entry).toLowerCase(Locale.ROOT));
    } catch (URISyntaxException malformed) {
      throw notANode();
    }
    String scheme = given.getScheme();
    String host = given.getHost();
    boolean plain = "http".equals(scheme);
    if (!(plain || "https".equals(scheme))
        || host == null
        || given.getPort() > 65_535
        || given.getUserInfo() != null
        || given.getQuery() != null
        || given.getPath().length() > 1) {
      throw notANode();
    }
    if (plain && !LOOPBACK.matcher(host).matches()) {
      throw CliException.usage(
          "STRAIT_URL names "
              + host
              + " over plain http, which would expose the secret; use https, or run strait on"
              + " that host, or reach it through a tunnel to 127.0.0.1");
    }
    int port = given.getPort() < 0 ? Api.DEFAULT_PORT : given.getPort();
    return URI.create(scheme + "://" + host + ":" + port);
  }

  private static CliException notANode() {
    return CliException.usage(
        "STRAIT_URL is not a list of nodes; write it as http://127.0.0.1:7809,http://127.0.0.1:7810");
  }
}
