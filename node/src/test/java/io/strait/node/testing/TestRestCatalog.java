package io.strait.node.testing;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;

/** Iceberg's own handlers of the REST protocol, served on loopback to those who have the token. */
public final class TestRestCatalog implements AutoCloseable {
  public static final String LOGIN = "token=sesame\n";

  private final InMemoryCatalog catalog = new InMemoryCatalog();
  private final ObjectMapper json =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
  private final HttpServer server;
  private final Map<String, Runnable> beforeCommit = new ConcurrentHashMap<>();
  private final Map<String, Runnable> afterCommit = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public TestRestCatalog(Path warehouse) throws IOException {
    catalog.initialize("test", Map.of("warehouse", "file://" + warehouse));
    RESTSerializers.registerAll(json);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  /** The handler's properties. {@link #LOGIN} goes into {@code rest.properties}. */
  public String props() {
    return "catalogType=rest\nrestCatalogProperties=rest.properties\nrestCatalogUri=http://127.0.0.1:"
        + server.getAddress().getPort()
        + "\n";
  }

  public String metadata(String namespace, String table) {
    return TableMetadataParser.toJson(
        ((HasTableOperations) catalog.loadTable(TableIdentifier.of(namespace, table)))
            .operations()
            .current());
  }

  /** Once. If it throws, the client is told that the server failed. */
  public void beforeCommitOf(String table, Runnable action) {
    beforeCommit.put(table, action);
  }

  public void afterCommitOf(String table, Runnable action) {
    afterCommit.put(table, action);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    int status = 200;
    Object answer;
    try {
      answer = answer(exchange);
    } catch (RuntimeException failure) {
      status =
          Map.of(
                  NotAuthorizedException.class, 401,
                  NoSuchTableException.class, 404,
                  NoSuchNamespaceException.class, 404,
                  AlreadyExistsException.class, 409,
                  CommitFailedException.class, 409)
              .getOrDefault(failure.getClass(), 500);
      answer =
          ErrorResponse.builder()
              .responseCode(status)
              .withType(failure.getClass().getSimpleName())
              .withMessage(failure.toString())
              .build();
    }
    try (exchange) {
      byte[] body = json.writeValueAsBytes(answer);
      exchange
          .getResponseHeaders()
          .add("Connection", "close"); // else each answer waits for a delayed ACK
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Object answer(HttpExchange exchange) throws IOException {
    if (!"Bearer sesame".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      throw new NotAuthorizedException("no such token");
    }
    String[] path = exchange.getRequestURI().getPath().substring("/v1/".length()).split("/", -1);
    InputStream body = exchange.getRequestBody();
    if (path[0].equals("config")) {
      return ConfigResponse.builder().build();
    } else if (path.length == 1) {
      return CatalogHandlers.createNamespace(
          catalog, json.readValue(body, CreateNamespaceRequest.class));
    } else if (path.length == 2) {
      return CatalogHandlers.loadNamespace(catalog, Namespace.of(path[1]));
    } else if (path.length == 3) {
      return CatalogHandlers.createTable(
          catalog, Namespace.of(path[1]), json.readValue(body, CreateTableRequest.class));
    }
    var table = TableIdentifier.of(path[1], path[3]);
    if (exchange.getRequestMethod().equals("GET")) {
      return CatalogHandlers.loadTable(catalog, table, RESTCatalogProperties.SnapshotMode.ALL);
    }
    Optional.ofNullable(beforeCommit.remove(table.name())).ifPresent(Runnable::run);
    Object committed =
        CatalogHandlers.updateTable(catalog, table, json.readValue(body, UpdateTableRequest.class));
    Optional.ofNullable(afterCommit.remove(table.name())).ifPresent(Runnable::run);
    return committed;
  }
}
