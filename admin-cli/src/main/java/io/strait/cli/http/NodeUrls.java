package io.strait.cli.http;

import io.strait.cli.io.CliException;
import io.strait.config.api.NodeUrl;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Reads STRAIT_URL. Every address that it gives is on loopback, or is reached over TLS. */
final class NodeUrls {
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
    NodeUrl url = NodeUrl.parse(entry).orElseThrow(NodeUrls::notANode);
    if (url.isExposed()) {
      throw CliException.usage(
          "STRAIT_URL names "
              + url.host()
              + " over plain http, which would expose the secret; use https");
    }
    return url.uri();
  }

  private static CliException notANode() {
    return CliException.usage(
        "STRAIT_URL is not a list of nodes; write it as https://node1:7809,https://node2:7809");
  }
}
