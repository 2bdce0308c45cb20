package io.strait.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.problem.Words;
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

  boolean is(String method, String path) {
    return http.getRequestMethod().equals(method) && http.getRequestURI().getPath().equals(path);
  }

  /** The name in a GET of {@code path/name}. */
  Optional<String> nameBelow(String path) {
    String asked = http.getRequestURI().getPath();
    return http.getRequestMethod().equals("GET") && asked.startsWith(path + "/")
        ? Optional.of(asked.substring(path.length() + 1))
        : Optional.empty();
  }

  String parameter(String name) {
    return Stream.of(requireNonNullElse(http.getRequestURI().getRawQuery(), "").split("&"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst()
        .orElseThrow(() -> new InputException("the request lacks the parameter " + name));
  }

  /** Empty if there is none that can be read. */
  byte[] credential() {
    String header = requireNonNullElse(http.getRequestHeaders().getFirst("Authorization"), "");
    try {
      return Base64.getDecoder()
          .decode(header.startsWith(BEARER) ? header.substring(BEARER.length()) : "");
    } catch (IllegalArgumentException notBase64) {
      return new byte[0];
    }
  }

  InputStream body() {
    return http.getRequestBody();
  }

  <T> T json(Class<T> type) throws IOException {
    byte[] body = body().readNBytes(Api.MAX_REQUEST_BYTES + 1);
    if (body.length > Api.MAX_REQUEST_BYTES) {
      throw new InputException(
          "the request is larger than " + Words.size(Api.MAX_REQUEST_BYTES) + "; send it in parts");
    }
    return Json.read(new String(body, UTF_8), type);
  }

  void fail(int status, String error) throws IOException {
    reply(status, new Reply.Failure(error));
  }

  void reply(int status, Reply reply) throws IOException {
    send(status, "application/json", Json.write(reply).getBytes(UTF_8));
  }

  void send(int status, String contentType, byte[] body) throws IOException {
    http.getResponseHeaders().set("Content-Type", contentType);
    http.getResponseHeaders().set("Cache-Control", "no-store");
    http.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    http.sendResponseHeaders(status, body.length);
    http.getResponseBody().write(body);
  }
}
