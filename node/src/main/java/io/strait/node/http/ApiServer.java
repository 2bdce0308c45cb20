package io.strait.node.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.Reply;
import io.strait.node.cluster.Incarnation;
import io.strait.node.cluster.NodeOptions;
import io.strait.node.problem.Fault;
import io.strait.node.pump.PumpProtocol;
import io.strait.node.pump.RemoteCluster;
import io.strait.node.run.Threads;
import io.strait.node.security.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP API. It listens from the node's start to its end, and answers 503, with the reason, for
 * as long as the node is not a member of the cluster.
 */
public final class ApiServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
  private static final int MOST_REQUESTS = 200;

  private final NodeOptions options;
  private final Secret secret;
  private final HttpServer server;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          2, MOST_REQUESTS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Threads.daemons("api"));
  private volatile @Nullable Routes routes;
  private volatile String unavailableBecause = "it is starting";

  public ApiServer(NodeOptions options, Secret secret) {
    this.options = options;
    this.secret = secret;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "600");
    InetSocketAddress address = new InetSocketAddress(options.host(), options.port());
    if (!address.getAddress().isLoopbackAddress()) {
      throw new InputException("the API is not encrypted, so --host must be a loopback address");
    }
    try {
      server = HttpServer.create(address, 128);
    } catch (IOException e) {
      throw new InputException(
          "cannot listen on " + options.api() + " (" + e.getMessage() + "); choose another --port");
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "http://" + options.api();
  }

  public void serve(Incarnation.Joined node) {
    routes = new Routes(node);
  }

  public void unavailable(String because) {
    routes = null;
    if (!because.equals(unavailableBecause)) {
      unavailableBecause = because;
      LOG.info("Node {} is not serving: {}.", options.address(), because);
    }
  }

  private void handle(HttpExchange http) throws IOException {
    try (http) {
      Exchange exchange = new Exchange(http);
      Routes serving = routes;
      try {
        if (exchange.is("GET", Api.PING)) {
          exchange.reply(
              serving == null ? 503 : 200,
              serving == null ? notReady() : new Reply.Messages(List.of()));
        } else if (!isAllowed(exchange)) {
          exchange.fail(401, "the secret is missing or wrong; set STRAIT_SECRET to the cluster's");
        } else if (serving == null) {
          exchange.fail(
              503, "node " + options.address() + " is not serving: " + unavailableBecause);
        } else {
          serving.answer(exchange);
        }
      } catch (InputException wrong) {
        exchange.fail(400, String.valueOf(wrong.getMessage()));
      } catch (InterruptedException e) {
        exchange.fail(500, "the node is shutting down");
      } catch (RuntimeException e) {
        Fault fault = Fault.of(e);
        exchange.fail(fault.needsOperator() ? 422 : 502, String.valueOf(fault.getMessage()));
      }
    }
  }

  /** Anyone may ping, so the reason is not given. */
  private static Reply notReady() {
    return new Reply.Failure("the node is not a member of its cluster just now; its log says why");
  }

  private boolean isAllowed(Exchange exchange) {
    byte[] credential = exchange.credential();
    boolean isPump =
        exchange.is("POST", PumpProtocol.OPEN) || exchange.is("POST", PumpProtocol.APPEND);
    return secret.is(credential)
        || (isPump && MessageDigest.isEqual(secret.keyFor(RemoteCluster.PUMP_KEY), credential));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
