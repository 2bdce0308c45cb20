package io.strait.node.cluster.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.api.DirectLoad;
import io.strait.config.api.Json;
import io.strait.node.cluster.catalog.CatalogAccess;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailSink;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a trail of another cluster, through any of its nodes. After any failure it is done with:
 * whether the last request arrived is learnt by opening the trail again.
 */
public final class RemoteTrailSink implements TrailSink {

  private record Pending(TrailEvent event, CompletableFuture<Void> stored) {}

  private final TrailRequests requests;
  private final RemoteCluster cluster;
  private final Companion companion;
  private final Scope scope;
  private final CatalogAccess catalog;
  private final BlockingQueue<Pending> queue = new LinkedBlockingQueue<>();
  private final Deque<String> attendants = new ArrayDeque<>();
  private String capture = "";
  private @Nullable Thread sender;

  /** What else the writer does over the link. */
  public interface Companion {
    Companion NONE =
        new Companion() {
          @Override
          public String answersFor() {
            return "";
          }

          @Override
          public void opened(TrailRequests requests, Collection<String> nodes) {}
        };

    /** The capture about whose source it answers requests; empty for none. */
    String answersFor();

    /** Each of the cluster's nodes is at one or more of these addresses. */
    void opened(TrailRequests requests, Collection<String> nodes);
  }

  public RemoteTrailSink(
      TrailRequests requests, Companion companion, Scope scope, CatalogAccess catalog) {
    this.requests = requests;
    this.companion = companion;
    this.scope = scope;
    this.catalog = catalog;
    cluster = requests.cluster();
  }

  /** The named node is asked first, unless it is silent. */
  @Override
  public TrailEvent head() {
    Set<String> nodes = new LinkedHashSet<>(List.of(cluster.named()));
    nodes.addAll(cluster.lastSeen());
    Map<String, CompletableFuture<Boolean>> silent = new HashMap<>();
    nodes.forEach(node -> silent.put(node, requests.isSilent(node)));
    capture = companion.answersFor();
    Deque<String> untried = new ArrayDeque<>(nodes);
    Fault first = null;
    while (!untried.isEmpty()) {
      String node = untried.remove();
      if (silent.containsKey(node) && silent.remove(node).join()) {
        untried.add(node);
        continue;
      }
      try {
        return open(node);
      } catch (Fault fault) {
        if (fault.needsOperator() && first == null) {
          throw fault;
        }
        first = requireNonNullElse(first, fault);
      }
    }
    throw requireNonNull(first);
  }

  private TrailEvent open(String node) {
    PumpProtocol.Opened opened;
    try {
      opened =
          PumpProtocol.readOpened(
              new ByteArrayInputStream(post(node, PumpProtocol.OPEN, new byte[0])));
    } catch (IOException e) {
      throw TrailRequests.unavailable(node, e);
    }
    if (!opened.nodes().equals(cluster.lastSeen())) {
      catalog.propose(new CatalogEvent.RemoteNodesSeen(cluster.named(), opened.nodes()));
    }
    requests.sawNodes(opened.nodes());
    companion.opened(requests, RemoteCluster.addresses(node, opened.nodes()));
    sender = Threads.start(requests.writer() + "-send", () -> send(node));
    return opened.head();
  }

  @Override
  public CompletableFuture<Void> append(TrailEvent event) {
    Pending pending = new Pending(event, new CompletableFuture<>());
    queue.add(pending);
    return pending.stored();
  }

  /** Any node can answer, and the one that did last is asked first. */
  public DirectLoad attend(DirectLoad.Request request) {
    if (attendants.isEmpty()) {
      Stream.concat(Stream.of(cluster.named()), cluster.lastSeen().stream())
          .distinct()
          .forEach(attendants::add);
    }
    for (int left = attendants.size(); ; attendants.add(attendants.remove())) {
      String node = attendants.element();
      Fault failure;
      try {
        byte[] answer = post(node, PumpProtocol.ATTEND, Json.write(request).getBytes(UTF_8));
        return Json.read(new String(answer, UTF_8), DirectLoad.class);
      } catch (IOException e) {
        failure = TrailRequests.unavailable(node, e);
      } catch (Fault fault) {
        failure = fault;
      }
      if (failure.needsOperator() || --left == 0) {
        throw failure;
      }
    }
  }

  /** All that has queued up during one request goes in the next. */
  private void send(String node) {
    List<Pending> sent = new ArrayList<>();
    try {
      while (true) {
        sent.add(queue.take());
        queue.drainTo(sent);
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        PumpProtocol.writeEvents(sent.stream().map(Pending::event).toList(), body);
        // The other site must know that it can ask, before it meets a change that makes it want to.
        if (sent.stream().anyMatch(pending -> !pending.event().batch().capture().equals(capture))) {
          capture = companion.answersFor();
        }
        post(node, PumpProtocol.APPEND, body.toByteArray());
        sent.forEach(pending -> pending.stored().complete(null));
        sent.clear();
      }
    } catch (IOException e) {
      sent.forEach(
          pending -> pending.stored().completeExceptionally(TrailRequests.unavailable(node, e)));
    } catch (RuntimeException | OutOfMemoryError e) {
      sent.forEach(pending -> pending.stored().completeExceptionally(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private byte[] post(String node, String path, byte[] body) throws IOException {
    return requests.post(node, path, Map.of("source", capture), body, scope);
  }

  @Override
  public void close() {
    if (sender != null) {
      sender.interrupt();
    }
  }
}
