package io.strait.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A node's API on loopback, which answers as a test tells it to and records what it was sent. */
public final class MockNode implements AutoCloseable {
  public record Request(String method, String path, String authorization, String body) {
    public CommandRequest command() {
      return Json.read(body, CommandRequest.class);
    }
  }

  public record Response(int status, String body) {
    /** Closes the connection with no answer. */
    public static final Response BREAK = new Response(0, "");

    /** From this request on, the node answers nothing, not even a ping. */
    public static final Response FREEZE = new Response(-1, "");

    public static Response ok(Reply reply) {
      return new Response(200, Json.write(reply));
    }

    public static Response done() {
      return ok(new Reply.Messages(List.of("done")));
    }

    public static Response failure(int status, String error) {
      return new Response(status, Json.write(new Reply.Failure(error)));
    }
  }

  /** All but the pings. */
  public final List<Request> requests = new CopyOnWriteArrayList<>();

  public final AtomicInteger pings = new AtomicInteger();

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Function<Request, Response> handler = request -> Response.done();
  private volatile boolean frozen;

  public MockNode() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void answers(Function<Request, Response> handler) {
    this.handler = handler;
  }

  /** The last response is given again and again. */
  public void answersInTurn(Response... responses) {
    var turn = new AtomicInteger();
    answers(request -> responses[Math.min(turn.getAndIncrement(), responses.length - 1)]);
  }

  public void freeze() {
    frozen = true;
  }

  public List<String> commands() {
    return requests.stream().map(request -> request.command().command()).toList();
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
    threads.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Response response = frozen ? Response.FREEZE : respond(exchange);
      if (response.equals(Response.FREEZE)) {
        frozen = true;
        closed.await();
      } else if (!response.equals(Response.BREAK)) {
        byte[] body = response.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(response.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private Response respond(HttpExchange exchange) throws IOException {
    var request =
        new Request(
            exchange.getRequestMethod(),
            exchange.getRequestURI().getPath(),
            exchange.getRequestHeaders().getFirst("Authorization"),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    if (request.path().equals(Api.PING)) {
      pings.incrementAndGet();
      return request.authorization() == null ? Response.done() : Response.failure(400, "secret");
    }
    requests.add(request);
    return handler.apply(request);
  }
}
