package io.strait.node.api.http;

import io.strait.config.access.Role;
import io.strait.config.api.Api;

/**
 * A request that needs a credential.
 *
 * @param path one that ends in a slash is followed by a name
 */
record Route(String method, String path, Role least, long mostBytes) {
  static Route get(String path, Role least) {
    return new Route("GET", path, least, 0);
  }

  static Route post(String path, Role least) {
    return new Route("POST", path, least, Api.MAX_REQUEST_BYTES);
  }

  boolean fits(Exchange exchange) {
    return exchange.method().equals(method)
        && (path.endsWith("/") ? exchange.path().startsWith(path) : exchange.path().equals(path));
  }

  String nameIn(Exchange exchange) {
    return exchange.path().substring(path.length());
  }

  String describe() {
    return method + " " + path;
  }
}
