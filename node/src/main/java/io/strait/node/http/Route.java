package io.strait.node.http;

import io.strait.config.api.Api;
import io.strait.node.pump.PumpProtocol;
import java.util.Optional;
import java.util.stream.Stream;

/** The requests that need a credential. A path that ends in a slash is followed by a name. */
enum Route {
  COMMAND("POST", Api.COMMANDS, Api.MAX_REQUEST_BYTES),
  STORE_PARAMS("POST", Api.PARAMS, Api.MAX_REQUEST_BYTES),
  READ_PARAMS("GET", Api.PARAMS + "/", 0),
  SET_UP_PIPELINE("POST", Api.PIPELINES, Api.MAX_REQUEST_BYTES),
  FOLLOW_PIPELINE("GET", Api.PIPELINES + "/", 0),
  OPEN_TRAIL("POST", PumpProtocol.OPEN, 0),
  // The protocol's limit leaves out the length that stands before each event.
  APPEND_TO_TRAIL("POST", PumpProtocol.APPEND, PumpProtocol.LONGEST_REQUEST + (1 << 20));

  private final String method;
  private final String path;
  private final long mostBytes;

  Route(String method, String path, long mostBytes) {
    this.method = method;
    this.path = path;
    this.mostBytes = mostBytes;
  }

  static Optional<Route> of(Exchange exchange) {
    return Stream.of(values()).filter(route -> route.fits(exchange)).findFirst();
  }

  private boolean fits(Exchange exchange) {
    return exchange.method().equals(method)
        && (path.endsWith("/") ? exchange.path().startsWith(path) : exchange.path().equals(path));
  }

  String nameIn(Exchange exchange) {
    return exchange.path().substring(path.length());
  }

  long mostBytes() {
    return mostBytes;
  }

  String describe() {
    return method + " " + path;
  }
}
