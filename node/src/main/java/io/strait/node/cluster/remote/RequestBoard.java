package io.strait.node.cluster.remote;

import io.strait.node.replication.remote.Link;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.time.Time;
import java.io.Closeable;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Where this node's requests wait until the sender of a trail fetches them.
 *
 * <p>Invariant: a request stays until it is answered or withdrawn, and is given to the listener
 * whenever that does not hold it. So a cut link loses nothing, and only a restart of the sender
 * loses its snapshots. One listener counts at a time, since only the one that took a snapshot has
 * it.
 */
public final class RequestBoard {
  /** How long the sender may be silent before a request fails. */
  static final Duration PATIENCE = Duration.ofSeconds(20);

  /** The same for the user of a snapshot, who would have to begin again. */
  static final Duration PATIENCE_WITH_SNAPSHOT = Duration.ofMinutes(5);

  private static final Duration BEAT = Duration.ofSeconds(1);

  /** A sender that has just been started is heard within this time. */
  private static final Duration A_FEW_BEATS = Duration.ofMillis(2500);

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Posted(byte[] request, CompletableFuture<byte[]> answer) {}

  private final Journal journal;
  private final long openedAt = System.nanoTime();
  private final Map<String, Line> byTrail = new ConcurrentHashMap<>();

  public RequestBoard(Journal journal) {
    this.journal = journal;
  }

  /** Aborting the scope fails its requests. */
  public Link linkTo(String trail, String writer, Scope scope) {
    return new BoardLink(lineOf(trail), writer, scope);
  }

  public PumpProtocol.Requests listen(
      String trail, String writer, PumpProtocol.Listening listening, List<String> nodes)
      throws InterruptedException {
    Sender sender = requireWriter(trail, writer);
    Line line = lineOf(trail);
    if (line.hear(listening) && listening.lagMillis() >= 0) {
      sender.beat(listening.lagMillis());
    }
    return line.newsFor(listening, nodes);
  }

  public void answer(String trail, String writer, String request, byte[] answer) {
    requireWriter(trail, writer);
    lineOf(trail).settle(request).ifPresent(waiting -> waiting.complete(answer));
  }

  private Sender requireWriter(String trail, String writer) {
    Sender sender = new Sender(trail, journal);
    if (sender.writer().filter(known -> known.name().equals(writer)).isEmpty()) {
      throw new Fault(
          Code.REMOTE_UNAVAILABLE,
          "Trail " + trail + " has not been opened by " + writer + ".",
          "");
    }
    return sender;
  }

  private Line lineOf(String trail) {
    return byTrail.computeIfAbsent(trail, any -> new Line());
  }

  /** The requests and handles of one trail. */
  private final class Line {
    private final Map<String, Posted> waiting = new LinkedHashMap<>();
    private final Set<String> handles = new HashSet<>();
    private String listener = "";
    private long epoch;
    private volatile long heardAt = openedAt;
    private long beatAt = openedAt - BEAT.toNanos();

    /** Returns whether its heartbeat is to be stored. */
    synchronized boolean hear(PumpProtocol.Listening from) {
      if (from.epoch() > epoch || silence().compareTo(A_FEW_BEATS) > 0) {
        listener = from.listener();
        epoch = from.epoch();
      }
      if (!from.listener().equals(listener)) {
        return false;
      }
      heardAt = System.nanoTime();
      boolean isDue = heardAt - beatAt > BEAT.toNanos() / 2;
      beatAt = isDue ? heardAt : beatAt;
      return isDue;
    }

    Duration silence() {
      return Duration.ofNanos(System.nanoTime() - heardAt);
    }

    /** What is released waits for the end of the beat, since every answer releases its request. */
    synchronized PumpProtocol.Requests newsFor(PumpProtocol.Listening from, List<String> nodes)
        throws InterruptedException {
      long end = System.nanoTime() + BEAT.toNanos();
      while (newTo(from).isEmpty() && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
      return new PumpProtocol.Requests(
          newTo(from),
          from.held().stream()
              .filter(id -> !waiting.containsKey(id) && !handles.contains(id))
              .toList(),
          nodes);
    }

    private List<PumpProtocol.Asked> newTo(PumpProtocol.Listening from) {
      return waiting.entrySet().stream()
          .filter(each -> from.listener().equals(listener) && !from.held().contains(each.getKey()))
          .limit(1)
          .map(
              each ->
                  new PumpProtocol.Asked(
                      each.getKey(), Base64.getEncoder().encodeToString(each.getValue().request())))
          .toList();
    }

    synchronized void post(String id, Posted request) {
      waiting.put(id, request);
      notifyAll();
    }

    synchronized Optional<CompletableFuture<byte[]>> settle(String id) {
      return Optional.ofNullable(waiting.remove(id)).map(Posted::answer);
    }

    synchronized void hold(String handle) {
      handles.add(handle);
    }

    synchronized void release(String handle) {
      handles.remove(handle);
    }
  }

  private static final class BoardLink implements Link {
    private final Line line;
    private final String writer;
    private final Scope scope;
    private final Closeable breakOff = this::close;
    private final Set<String> requests = ConcurrentHashMap.newKeySet();
    private final Set<String> handles = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    BoardLink(Line line, String writer, Scope scope) {
      this.line = line;
      this.writer = writer;
      this.scope = scope;
      scope.add(breakOff);
    }

    @Override
    public Call send(byte[] request) {
      String id = UUID.randomUUID().toString();
      CompletableFuture<byte[]> answer = new CompletableFuture<>();
      requests.add(id);
      line.post(id, new Posted(request, answer));
      if (closed) {
        close();
      }
      return () -> await(id, answer);
    }

    private byte[] await(String id, CompletableFuture<byte[]> answer) {
      try {
        while (!Time.SYSTEM.await(answer, A_FEW_BEATS)) {
          if (line.silence().compareTo(handles.isEmpty() ? PATIENCE : PATIENCE_WITH_SNAPSHOT) > 0) {
            throw new Fault(
                Code.SENDER_SILENT,
                "The source is out of reach: this node has not heard from "
                    + writer
                    + " for "
                    + line.silence().toSeconds()
                    + " s.",
                "That process must run, and be able to reach every node of this cluster.");
          }
        }
        return answer.join();
      } catch (CancellationException withdrawn) {
        throw new Fault(
            Code.REMOTE_UNAVAILABLE,
            "A request to " + writer + " was broken off before its answer.",
            "");
      } catch (InterruptedException killed) {
        Thread.currentThread().interrupt();
        throw new CancellationException();
      } finally {
        requests.remove(id);
        var unused = line.settle(id);
      }
    }

    @Override
    public String hold() {
      String handle = UUID.randomUUID().toString();
      handles.add(handle);
      line.hold(handle);
      return handle;
    }

    @Override
    public void release(String handle) {
      handles.remove(handle);
      line.release(handle);
    }

    @Override
    public void close() {
      closed = true;
      scope.remove(breakOff);
      handles.forEach(this::release);
      requests.forEach(id -> line.settle(id).ifPresent(answer -> answer.cancel(false)));
    }
  }
}
