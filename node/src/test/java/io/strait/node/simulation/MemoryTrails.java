package io.strait.node.simulation;

import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.trail.StoredEvents;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailReader;
import io.strait.persistence.trail.TrailSignals;
import io.strait.persistence.trail.TrailSink;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The journal database's trails. A write takes a while, and it or its answer can be lost. */
final class MemoryTrails implements StoredEvents {
  private final Scheduler scheduler;
  private final Random random;
  private final Faults faults;
  private final TrailSignals signals;
  private final Map<String, Long> highestPositions = new HashMap<>();
  private Map<String, List<TrailEvent>> trails = new TreeMap<>();
  private boolean keepsStamps = true;

  MemoryTrails(Scheduler scheduler, Random random, Faults faults) {
    this.scheduler = scheduler;
    this.random = random;
    this.faults = faults;
    signals = new TrailSignals(scheduler);
  }

  /** Makes it a faulty store, in which all events have the same stamp. */
  void dropStamps() {
    keepsStamps = false;
  }

  TrailReader reader(String trail) {
    return new TrailReader(trail, this, signals);
  }

  TrailAppender appender(String trail) throws InterruptedException {
    return new TrailAppender(new Sink(trail), () -> false, scheduler);
  }

  /** The furthest source position that the trail has stored, also before a restore. */
  long highestPosition(String trail) {
    return highestPositions.getOrDefault(trail, 0L);
  }

  /** The last event always stays. */
  void purgeBefore(String trail, long number) {
    long first = Math.min(number, last(trail));
    trails.put(trail, events(trail).stream().filter(event -> event.number() >= first).toList());
  }

  Map<String, List<TrailEvent>> backUp() {
    return new TreeMap<>(trails);
  }

  /** Returns whether that loses an event. */
  boolean restore(Map<String, List<TrailEvent>> backup) {
    Map<String, Long> lasts = new TreeMap<>();
    trails.keySet().forEach(trail -> lasts.put(trail, last(trail)));
    trails = new TreeMap<>(backup);
    return lasts.keySet().stream().anyMatch(trail -> last(trail) < lasts.get(trail));
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public List<TrailEvent> read(String trail, long from, long largest) {
    faults.step("read trail " + trail, MemoryTrails::unavailable);
    return events(trail).stream()
        .filter(event -> event.number() >= from)
        .limit(1 + random.nextInt(8))
        .toList();
  }

  @Override
  public Optional<Outline> outlineFrom(String trail, long number) {
    return events(trail).stream()
        .filter(event -> event.number() >= number)
        .findFirst()
        .map(event -> new Outline(event.id(), event.size(), false));
  }

  @Override
  public Optional<TrailEvent> event(String trail, long number) {
    return events(trail).stream().filter(event -> event.number() == number).findFirst();
  }

  @Override
  public long last(String trail) {
    return head(trail).number();
  }

  private List<TrailEvent> events(String trail) {
    return trails.getOrDefault(trail, List.of());
  }

  private TrailEvent head(String trail) {
    List<TrailEvent> events = events(trail);
    return events.isEmpty() ? TrailEvent.NONE : events.get(events.size() - 1).asHead();
  }

  private static JournalException unavailable() {
    return new JournalException("the connection was lost");
  }

  /** What it has been given is stored even if its process dies meanwhile. */
  private final class Sink implements TrailSink {
    private record Append(TrailEvent event, CompletableFuture<Void> stored) {}

    private final String trail;
    private final Queue<Append> waiting = new ArrayDeque<>();
    private boolean failed;

    Sink(String trail) {
      this.trail = trail;
    }

    @Override
    public TrailEvent head() {
      faults.step("open trail " + trail, MemoryTrails::unavailable);
      return MemoryTrails.this.head(trail);
    }

    @Override
    public CompletableFuture<Void> append(TrailEvent event) {
      Append append = new Append(keepsStamps ? event : unstamped(event), new CompletableFuture<>());
      waiting.add(append);
      scheduler.after(Duration.ofMillis(random.nextInt(30)), this::storeNext);
      return append.stored();
    }

    private void storeNext() {
      Append append = waiting.remove();
      TrailEvent event = append.event();
      failed =
          failed
              || !event.follows(MemoryTrails.this.head(trail).id())
              || faults.loses("a write to " + trail);
      if (!failed) {
        trails.put(trail, Stream.concat(events(trail).stream(), Stream.of(event)).toList());
        highestPositions.merge(trail, event.batch().position().csn(), Math::max);
        faults.record(
            "trail "
                + trail
                + " stores event "
                + event.number()
                + ", "
                + event.batch().kind()
                + " to "
                + event.batch().position().csn());
        failed = faults.loses("the answer from " + trail);
      }
      if (failed) {
        append.stored().completeExceptionally(unavailable());
        return;
      }
      append.stored().complete(null);
      if (random.nextBoolean()) {
        signals.stored(trail, event);
      } else if (random.nextInt(10) > 0) {
        signals.grewElsewhere(trail, event.number());
      }
    }

    private static TrailEvent unstamped(TrailEvent event) {
      return new TrailEvent(
          new EventId(event.number(), 0), 0, event.bytesThrough(), event.upstream(), event.batch());
    }

    @Override
    public void close() {}
  }
}
