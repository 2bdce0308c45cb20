package io.strait.node.cluster.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.api.Json;
import io.strait.node.replication.remote.Answerer;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the heartbeat to one node of another cluster, fetches that node's requests, and answers
 * them. It tries again through every fault, for as long as it is not closed.
 */
public final class RequestListener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RequestListener.class);
  private static final Duration AFTER_FAULT = Duration.ofMillis(500);

  /** As by a node of release 0.1.0, which knows no such request. */
  private static final Duration AFTER_REFUSAL = Duration.ofSeconds(10);

  private static final int MOST_AT_ONCE = 32;

  private record Work(Thread thread, Scope scope) {}

  private final String node;
  private final long epoch;
  private final Supplier<TrailRequests> requests;
  private final Answerer answerer;
  private final LongSupplier lagMillis;
  private final Consumer<Set<String>> sawNodes;
  private final String name = UUID.randomUUID().toString();
  private final Scope scope = new Scope();
  private final Map<String, Work> working = new ConcurrentHashMap<>();
  private final Semaphore turns = new Semaphore(MOST_AT_ONCE, true);
  private final Thread thread;

  /** {@code sawNodes} is told, again and again, the addresses of that cluster's nodes. */
  public RequestListener(
      String node,
      long epoch,
      Supplier<TrailRequests> requests,
      Answerer answerer,
      LongSupplier lagMillis,
      Consumer<Set<String>> sawNodes) {
    this.sawNodes = sawNodes;
    this.node = node;
    this.epoch = epoch;
    this.requests = requests;
    this.answerer = answerer;
    this.lagMillis = lagMillis;
    thread = Threads.start(requests.get().writer() + "-listen", this::listen);
  }

  public boolean isIdle() {
    return held().isEmpty();
  }

  private List<String> held() {
    return Stream.concat(working.keySet().stream(), answerer.handles().stream()).toList();
  }

  private void listen() {
    try {
      for (long heardAt = System.nanoTime(); !Thread.interrupted(); ) {
        try {
          fetch();
          heardAt = System.nanoTime();
        } catch (IOException | RuntimeException failure) {
          if (System.nanoTime() - heardAt > RequestBoard.PATIENCE_WITH_SNAPSHOT.toNanos()) {
            held().forEach(this::release);
          }
          pauseAfter(failure);
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } finally {
      held().forEach(this::release);
    }
  }

  private void fetch() throws IOException {
    byte[] body =
        Json.write(new PumpProtocol.Listening(name, epoch, held(), lagMillis.getAsLong()))
            .getBytes(UTF_8);
    PumpProtocol.Requests news =
        Json.read(
            new String(
                requests.get().post(node, PumpProtocol.LISTEN, Map.of(), body, scope), UTF_8),
            PumpProtocol.Requests.class);
    sawNodes.accept(RemoteCluster.addresses(node, news.nodes()));
    news.released().forEach(this::release);
    for (PumpProtocol.Asked asked : news.asked()) {
      Scope own = new Scope();
      Thread worker =
          Threads.daemons(Thread.currentThread().getName() + "-answer")
              .newThread(() -> answer(asked, own));
      working.put(asked.id(), new Work(worker, own));
      worker.start();
    }
  }

  private void answer(PumpProtocol.Asked asked, Scope own) {
    try {
      turns.acquire();
      try {
        deliver(asked.id(), answerer.answer(Base64.getDecoder().decode(asked.body()), own), own);
      } finally {
        turns.release();
      }
    } catch (InterruptedException released) {
      Thread.currentThread().interrupt();
    } finally {
      working.remove(asked.id());
    }
  }

  private void deliver(String id, byte[] answer, Scope own) throws InterruptedException {
    while (true) {
      try {
        requests.get().post(node, PumpProtocol.ANSWER, Map.of("request", id), answer, own);
        return;
      } catch (IOException | Fault failure) {
        pauseAfter(failure);
      }
    }
  }

  private void pauseAfter(Exception failure) throws InterruptedException {
    LOG.debug("The node at {} could not be reached", node, failure);
    Thread.sleep(
        (failure instanceof Fault fault && fault.needsOperator() ? AFTER_REFUSAL : AFTER_FAULT)
            .toMillis());
  }

  private void release(String id) {
    Work work = working.remove(id);
    if (work != null) {
      work.thread().interrupt();
      work.scope().abort();
    }
    answerer.release(id);
  }

  @Override
  public void close() {
    thread.interrupt();
    scope.abort();
  }
}
