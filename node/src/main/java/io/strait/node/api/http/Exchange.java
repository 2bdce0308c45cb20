package io.strait.node.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import io.strait.config.InputException;
import io.strait.config.access.Token;
import io.strait.config.api.Api;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.support.fault.Words;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;

/** One request and its answer. */
final class Exchange {
  private static final String BEARER = "Bearer ";

  private final HttpExchange http;

  Exchange(HttpExchange http) {
    this.http = http;
  }

  String method() {
    return http.getRequestMethod();
  }

  String path() {
    return requireNonNullElse(http.getRequestURI().getPath(), "");
  }

  /** The client's IP address. */
  String origin() {
    return http.getRemoteAddress().getAddress().getHostAddress();
  }

  /** 0 for a body that comes in chunks. The server has refused a length that is no number. */
  long declaredLength() {
    return Long.parseLong(
        requireNonNullElse(http.getRequestHeaders().getFirst("Content-Length"), "0"));
  }

  boolean hasParameters() {
    return http.getRequestURI().getRawQuery() != null;
  }

  String parameter(String name) {
    return optionalParameter(name)
        .orElseThrow(() -> new InputException("the request lacks the parameter " + name));
  }

  Optional<String> optionalParameter(String name) {
    return Stream.of(requireNonNullElse(http.getRequestURI().getRawQuery(), "").split("&"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }

  Optional<Token> token() {
    return Token.parse(bearer());
  }

  /** A credential that is not a token. Empty if there is none that can be read. */
  byte[] credential() {
    try {
      return Base64.getDecoder().decode(bearer());
    } catch (IllegalArgumentException notBase64) {
      return new byte[0];
    }
  }

  String bearer() {
    String header = requireNonNullElse(http.getRequestHeaders().getFirst("Authorization"), "");
    return header.startsWith(BEARER) ? header.substring(BEARER.length()) : "";
  }

  InputStream body() {
    return http.getRequestBody();
  }

  <T> T json(Class<T> type) throws IOException {
    byte[] body = body().readNBytes(Api.MAX_REQUEST_BYTES + 1);
    if (body.length > Api.MAX_REQUEST_BYTES) {
      throw new Refusal(
          413,
          "the request is larger than " + Words.size(Api.MAX_REQUEST_BYTES) + "; send it in parts");
    }
    return Json.read(new String(body, UTF_8), type);
  }

  void header(String name, String value) {
    http.getResponseHeaders().set(name, value);
  }

  void fail(int status, String error) throws IOException {
    reply(status, new Reply.Failure(error));
  }

  void reply(int status, Reply reply) throws IOException {
    send(status, "application/json", Json.write(reply).getBytes(UTF_8));
  }

  void send(int status, String contentType, byte[] body) throws IOException {
    header("Content-Type", contentType);
    header("Cache-Control", "no-store");
    header("X-Content-Type-Options", "nosniff");
    http.sendResponseHeaders(status, body.length);
    http.getResponseBody().write(body);
    // Closing first reads what is left of the request, which a refused client may never send.
    http.getResponseBody().flush();
  }
}
