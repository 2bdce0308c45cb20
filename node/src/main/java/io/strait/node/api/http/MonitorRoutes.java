package io.strait.node.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.access.Role;
import io.strait.config.api.ClusterStatus;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.node.api.commands.StatusCollector;
import io.strait.node.api.metrics.Exposition;
import io.strait.node.cluster.membership.Incarnation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What monitors ask with a viewer's token. */
record MonitorRoutes(Incarnation.Joined node) {
  private static final Set<String> STEADY = Set.of("UP", "DRAINED");

  void register(Routes routes) {
    routes.json(Route.get("/api/v1/status", Role.VIEWER), (exchange, caller) -> status());
    routes.on(
        Route.get("/metrics", Role.VIEWER),
        (exchange, caller) ->
            exchange.send(
                200, Exposition.CONTENT_TYPE, Exposition.load().of(status()).getBytes(UTF_8)));
    routes.json(Route.get("/health/settled", Role.VIEWER), (exchange, caller) -> settled(status()));
  }

  private ClusterStatus status() {
    return new StatusCollector(node).take();
  }

  /** Whether the next node may be restarted. A source that is down is no reason to wait. */
  private static Reply settled(ClusterStatus status) {
    List<String> unsettled = new ArrayList<>();
    if (status.journalError() != null) {
      unsettled.add("the journal database is unavailable");
    }
    status.nodes().stream()
        .filter(each -> !STEADY.contains(each.status()))
        .forEach(each -> unsettled.add("node " + each.address() + " is " + each.status()));
    status.processes().stream()
        .map(ClusterStatus.Watched::info)
        .filter(each -> each.status() == ProcessInfo.Status.STARTING)
        .forEach(each -> unsettled.add(each.name() + " is STARTING"));
    if (!unsettled.isEmpty()) {
      throw new Refusal(503, String.join("; ", unsettled));
    }
    return new Reply.Messages(List.of("settled"));
  }
}
