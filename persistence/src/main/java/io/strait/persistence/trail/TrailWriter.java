package io.strait.persistence.trail;

import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.journal.JournalException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.persistence.typed.JournalPersistFailed;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.RecoveryFailed;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.RetentionCriteria;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;

/**
 * The persistent actor whose events are a trail.
 *
 * <p>Invariant: each event follows the one before it by number and stamp. Of two writers of one
 * trail, the slower is refused by the journal and stops. A writer never restarts: its owner opens a
 * new one and goes on from the head that it recovers.
 */
public final class TrailWriter
    extends EventSourcedBehavior<TrailWriter.Command, TrailEvent, TrailEvent> {
  private static final int EVENTS_PER_SNAPSHOT = 128;
  private static final long BYTES_PER_SNAPSHOT = 16 << 20;

  /** Small events that are waiting share a commit, or a pump could never make up for a stop. */
  private static final int BYTES_PER_COMMIT = 256 << 10;

  /** These never leave the node. */
  public sealed interface Command {}

  record Append(TrailEvent event, CompletableFuture<Void> stored) {}

  /** Sent once for each append that is queued, which an earlier write may have taken along. */
  record Write(Queue<Append> waiting) implements Command {}

  record Close() implements Command {}

  private final String trail;
  private final TrailSignals signals;
  private final CompletableFuture<TrailEvent> recovered;
  private final CompletableFuture<String> stopped;

  TrailWriter(
      String trail,
      TrailSignals signals,
      CompletableFuture<TrailEvent> recovered,
      CompletableFuture<String> stopped) {
    super(PersistenceId.ofUniqueId(TrailStore.persistenceId(trail)));
    this.trail = trail;
    this.signals = signals;
    this.recovered = recovered;
    this.stopped = stopped;
  }

  @Override
  public TrailEvent emptyState() {
    return TrailEvent.NONE;
  }

  @Override
  public CommandHandler<Command, TrailEvent, TrailEvent> commandHandler() {
    return newCommandHandlerBuilder()
        .forAnyState()
        .onCommand(Write.class, (head, write) -> store(head, nextCommit(write.waiting())))
        .onCommand(Close.class, () -> Effect().stop())
        .build();
  }

  /** A commit ends where a snapshot is due, since Pekko deletes old ones by their numbers. */
  private static List<Append> nextCommit(Queue<Append> waiting) {
    List<Append> appends = new ArrayList<>();
    long bytes = 0;
    while (bytes < BYTES_PER_COMMIT && !waiting.isEmpty()) {
      Append append = waiting.remove();
      appends.add(append);
      TrailEvent event = append.event();
      bytes += event.size();
      if (event.number() % EVENTS_PER_SNAPSHOT == 0 || fillsASnapshot(event)) {
        break;
      }
    }
    return appends;
  }

  private Effect<TrailEvent, TrailEvent> store(TrailEvent head, List<Append> appends) {
    EventId last = head.id();
    for (Append append : appends) {
      if (!append.event().follows(last)) {
        return Effect().stop();
      }
      last = append.event().id();
    }
    return Effect()
        .persist(appends.stream().map(Append::event).toList())
        .thenRun(() -> appends.forEach(this::announce));
  }

  private void announce(Append append) {
    append.stored().complete(null);
    signals.stored(trail, append.event());
  }

  @Override
  public EventHandler<TrailEvent, TrailEvent> eventHandler() {
    return (head, event) -> event.asHead();
  }

  @Override
  public SignalHandler<TrailEvent> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(RecoveryCompleted.instance(), recovered::complete)
        .onSignal(JournalPersistFailed.class, (head, failed) -> stopBecause(failed.failure()))
        .onSignal(RecoveryFailed.class, (head, failed) -> stopBecause(failed.failure()))
        .onSignal(PostStop.instance(), head -> stopped.complete("its writer was replaced"))
        .build();
  }

  private void stopBecause(Throwable failure) {
    stopped.complete(new JournalException(failure).getMessage());
  }

  @Override
  public boolean shouldSnapshot(TrailEvent head, TrailEvent event, long number) {
    return fillsASnapshot(event);
  }

  /** Recovery reads every event since the last snapshot, so that is bounded in bytes too. */
  private static boolean fillsASnapshot(TrailEvent event) {
    return event.bytesThrough() / BYTES_PER_SNAPSHOT
        != (event.bytesThrough() - event.size()) / BYTES_PER_SNAPSHOT;
  }

  @Override
  public RetentionCriteria retentionCriteria() {
    return RetentionCriteria.snapshotEvery(EVENTS_PER_SNAPSHOT, 1);
  }
}
