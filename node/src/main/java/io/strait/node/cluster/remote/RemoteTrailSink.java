package io.strait.node.cluster.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.DirectLoad;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.cluster.catalog.CatalogAccess;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailSink;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a trail of another cluster, through any of its nodes. After any failure it is done with:
 * whether the last request arrived is learnt by opening the trail again.
 */
public final class RemoteTrailSink implements TrailSink {
  /** A request that cannot even be sent has no time-out of its own. */
  private static final Duration LONGEST_REQUEST = Duration.ofSeconds(20);

  private static final long SLOWEST_BYTES_PER_MILLI = 50;

  private record Pending(TrailEvent event, CompletableFuture<Void> stored) {}

  private final RemoteCluster cluster;
  private final Pulse pulse;
  private final String query;
  private final String writer;
  private final Scope scope;
  private final CatalogAccess catalog;
  private final BlockingQueue<Pending> queue = new LinkedBlockingQueue<>();
  private final Deque<String> attendants = new ArrayDeque<>();
  private volatile boolean hasSeveralNodes;
  private @Nullable Thread sender;

  public RemoteTrailSink(
      RemoteCluster cluster, String trail, String writer, Scope scope, CatalogAccess catalog) {
    this.cluster = cluster;
    this.writer = writer;
    this.scope = scope;
    this.catalog = catalog;
    pulse = new Pulse(cluster);
    hasSeveralNodes = cluster.lastSeen().size() > 1;
    query =
        "?trail=" + URLEncoder.encode(trail, UTF_8) + "&writer=" + URLEncoder.encode(writer, UTF_8);
  }

  /** The named node is asked first, unless it is silent. */
  @Override
  public TrailEvent head() {
    Set<String> nodes = new LinkedHashSet<>(List.of(cluster.named()));
    nodes.addAll(cluster.lastSeen());
    Map<String, CompletableFuture<Boolean>> silent = new HashMap<>();
    if (hasSeveralNodes) {
      nodes.forEach(node -> silent.put(node, pulse.isSilent(node)));
    }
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
      throw unavailable(node, e.toString());
    }
    if (!opened.nodes().equals(cluster.lastSeen())) {
      catalog.propose(new CatalogEvent.RemoteNodesSeen(cluster.named(), opened.nodes()));
    }
    hasSeveralNodes = opened.nodes().size() > 1;
    sender = Threads.start(writer + "-send", () -> send(node));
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
        failure = unavailable(node, e.toString());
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
        post(node, PumpProtocol.APPEND, body.toByteArray());
        sent.forEach(pending -> pending.stored().complete(null));
        sent.clear();
      }
    } catch (IOException e) {
      sent.forEach(
          pending -> pending.stored().completeExceptionally(unavailable(node, e.toString())));
    } catch (RuntimeException | OutOfMemoryError e) {
      sent.forEach(pending -> pending.stored().completeExceptionally(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private byte[] post(String node, String path, byte[] body) throws IOException {
    HttpURLConnection request = cluster.request(node, path + query);
    java.io.Closeable breakOff = request::disconnect;
    scope.add(breakOff);
    CompletableFuture<Void> answered = new CompletableFuture<>();
    var unused =
        answered
            .orTimeout(
                LONGEST_REQUEST.toMillis() + body.length / SLOWEST_BYTES_PER_MILLI,
                TimeUnit.MILLISECONDS)
            .exceptionallyAsync(
                late -> {
                  request.disconnect();
                  return null;
                });
    if (hasSeveralNodes) {
      pulse.watch(node, answered);
    }
    try {
      request.setFixedLengthStreamingMode(body.length);
      try (OutputStream out = request.getOutputStream()) {
        out.write(body);
      }
      int status = request.getResponseCode();
      try (InputStream answer =
          status == 200 ? request.getInputStream() : request.getErrorStream()) {
        byte[] bytes = answer == null ? new byte[0] : answer.readNBytes(1 << 20);
        if (status != 200) {
          throw refusal(node, status, new String(bytes, UTF_8));
        }
        return bytes;
      }
    } catch (java.net.HttpRetryException e) {
      throw refusal(node, e.responseCode(), "");
    } finally {
      answered.complete(null);
      scope.remove(breakOff);
    }
  }

  private static Fault refusal(String node, int status, String body) {
    String reason;
    try {
      reason = Json.read(body, Reply.class) instanceof Reply.Failure failure ? failure.error() : "";
    } catch (InputException notOurs) {
      reason = status == 401 ? "the credential was not accepted" : "HTTP status " + status;
    }
    return status >= 500 || status == 409
        ? unavailable(node, reason)
        : new Fault(
            Code.REMOTE_REFUSED,
            Fault.sentence("The cluster at " + node + " refused the trail: " + reason),
            "Fix that, then START the process.");
  }

  private static Fault unavailable(String node, String reason) {
    return new Fault(
        Code.REMOTE_UNAVAILABLE,
        Fault.sentence("The cluster at " + node + " is unavailable: " + reason),
        "");
  }

  @Override
  public void close() {
    if (sender != null) {
      sender.interrupt();
    }
  }
}
