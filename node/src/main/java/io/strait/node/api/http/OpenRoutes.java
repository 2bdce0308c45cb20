package io.strait.node.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.api.Reply;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.membership.MembershipWatch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The GET requests that need no credential, and that a node answers before it is a member. None
 * tells anything of the cluster, or asks the journal or another node.
 */
final class OpenRoutes {
  private interface Responder {
    void respond(Exchange exchange, Incarnation.@Nullable Joined member) throws IOException;
  }

  private static final Reply FINE = new Reply.Messages(List.of());

  /** One that ends in a slash, but for the root, is followed by a name. */
  private static final Map<String, Responder> BY_PATH =
      Map.of(
          "/",
          (exchange, member) -> ConsoleFiles.send(exchange, "index.html"),
          ConsoleFiles.PATH,
          (exchange, member) ->
              ConsoleFiles.send(exchange, exchange.path().substring(ConsoleFiles.PATH.length())),
          "/health/live",
          (exchange, member) -> exchange.reply(200, FINE),
          "/health/ready",
          OpenRoutes::ready,
          "/api/v1/openapi.json",
          (exchange, member) ->
              exchange.send(
                  200, "application/json", OpenApi.document().toString().getBytes(UTF_8)));

  private OpenRoutes() {}

  static Set<String> paths() {
    return BY_PATH.keySet();
  }

  /** Returns false if the request is none of these. */
  static boolean answer(Exchange exchange, Incarnation.@Nullable Joined member) throws IOException {
    String path = exchange.path();
    Responder responder =
        BY_PATH.get(path.startsWith(ConsoleFiles.PATH) ? ConsoleFiles.PATH : path);
    if (responder == null || !exchange.method().equals("GET")) {
      return false;
    }
    responder.respond(exchange, member);
    return true;
  }

  private static void ready(Exchange exchange, Incarnation.@Nullable Joined member)
      throws IOException {
    if (member == null) {
      throw new Refusal(503, "the node is not a member of its cluster");
    }
    MembershipWatch watch = member.watch();
    if (watch.journalAway().isPresent()) {
      throw new Refusal(503, "the node cannot reach the journal database");
    } else if (watch.nodes().stream()
        .noneMatch(each -> each.address().equals(watch.address()) && each.status().equals("UP"))) {
      throw new Refusal(503, "the node is drained, joining or leaving");
    }
    exchange.reply(200, FINE);
  }
}
