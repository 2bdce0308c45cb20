package io.strait.node.api.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.NodeUrl;
import io.strait.config.api.Reply;
import io.strait.node.api.commands.Admin;
import io.strait.node.api.security.Audit;
import io.strait.node.api.security.Caller;
import io.strait.node.api.security.ConsolePasses;
import io.strait.node.api.security.SignOuts;
import io.strait.node.api.security.Tokens;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.membership.NodeOptions;
import io.strait.node.cluster.secrets.ClusterKeys;
import io.strait.node.cluster.secrets.NodeSecrets;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.journal.Journal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP API, which is plain only on loopback. It listens from the node's start to its end, and
 * answers 503, but to the {@link OpenRoutes}, for as long as the node is not a member of the
 * cluster.
 */
public final class ApiServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
  private static final int BACKLOG = 128;
  private static final int MOST_HEADER_BYTES = 64 << 10;

  private record Serving(
      Incarnation.Joined node, AccessCheck gate, ConsoleRoutes console, Routes routes) {}

  private final NodeOptions options;
  private final NodeSecrets secrets;
  private final @Nullable ApiTls tls;
  private final HttpServer server;
  private final RequestThreads lobby = new RequestThreads();
  private volatile @Nullable Serving serving;
  private volatile String unavailableBecause = "it is starting";

  public ApiServer(NodeOptions options, NodeSecrets secrets) {
    this.options = options;
    this.secrets = secrets;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "600");
    System.setProperty("sun.net.httpserver.maxReqHeaderSize", String.valueOf(MOST_HEADER_BYTES));
    InetSocketAddress address = new InetSocketAddress(options.host(), options.port());
    // Clients go by the spelling, so a name that merely resolves to loopback gets TLS too.
    boolean mayBePlain =
        NodeUrl.isLoopback(options.uriHost()) && address.getAddress().isLoopbackAddress();
    tls = mayBePlain && !options.tls() ? null : new ApiTls(options.certificate(), secrets);
    server = listen(address, tls, options);
    server.setExecutor(lobby);
    server.createContext("/", this::handle);
    server.start();
  }

  private static HttpServer listen(
      InetSocketAddress address, @Nullable ApiTls tls, NodeOptions options) {
    try {
      if (tls == null) {
        return HttpServer.create(address, BACKLOG);
      }
      HttpsServer secure = HttpsServer.create(address, BACKLOG);
      secure.setHttpsConfigurator(tls.configurator());
      return secure;
    } catch (IOException e) {
      throw new InputException(
          "cannot listen on " + options.api() + " (" + e.getMessage() + "); choose another --port");
    }
  }

  public String url() {
    return (tls == null ? "http://" : "https://") + options.api();
  }

  public void serve(Incarnation.Joined node, ClusterKeys keys) {
    if (tls != null) {
      tls.show(keys.keyPair());
    }
    Journal journal = node.services().journal();
    Tokens tokens = new Tokens(journal, keys.keyPair().getPublic());
    Audit audit = new Audit(journal);
    ConsolePasses passes = new ConsolePasses(keys);
    SignOuts signOuts = new SignOuts(journal);
    AccessCheck gate =
        new AccessCheck(
            keys, tokens, passes, signOuts, audit, () -> node.watch().journalAway().isPresent());
    ConsoleRoutes console = new ConsoleRoutes(gate, passes, signOuts);
    serving =
        new Serving(
            node, gate, console, new Routes(node, new Admin(node, tokens, audit), gate, console));
  }

  public void unavailable(String because) {
    serving = null;
    if (!because.equals(unavailableBecause)) {
      unavailableBecause = because;
      LOG.info("Node {} is not serving: {}.", options.address(), because);
    }
  }

  private void handle(HttpExchange http) throws IOException {
    try (http) {
      Exchange exchange = new Exchange(http);
      Serving member = serving;
      try {
        answer(exchange, member);
      } catch (Refusal refusal) {
        exchange.fail(refusal.status(), String.valueOf(refusal.getMessage()));
      } catch (InputException wrong) {
        exchange.fail(400, String.valueOf(wrong.getMessage()));
      } catch (InterruptedException e) {
        exchange.fail(500, "the node is shutting down");
      } catch (RuntimeException e) {
        if (!Objects.equals(member, serving)) {
          // It left the cluster meanwhile. With no answer, the client does as for a node that died.
          return;
        }
        Fault fault = Fault.of(e);
        exchange.fail(fault.needsOperator() ? 422 : 502, String.valueOf(fault.getMessage()));
      }
    }
  }

  private void answer(Exchange exchange, @Nullable Serving member)
      throws IOException, InterruptedException {
    if (OpenRoutes.answer(exchange, member == null ? null : member.node())) {
      return;
    }
    if (member == null) {
      // Only the secret can be checked without the journal, and the reason is not for strangers.
      throw new Refusal(
          503,
          secrets.current().is(exchange.credential())
              ? "node " + options.address() + " is not serving: " + unavailableBecause
              : "the node is not a member of its cluster just now; its log says why");
    } else if (exchange.method().equals("GET") && exchange.path().equals(Api.PING)) {
      exchange.reply(200, new Reply.Messages(List.of()));
    } else if (!member.console().redeem(exchange)) {
      Caller caller = member.gate().identify(exchange, member.routes().describe(exchange));
      lobby.leave();
      member.routes().answer(exchange, caller);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    lobby.close();
  }
}
