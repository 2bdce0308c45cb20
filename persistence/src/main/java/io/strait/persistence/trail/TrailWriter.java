package io.strait.persistence.trail;

import io.strait.persistence.journal.JournalException;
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

  /** These never leave the node. */
  public sealed interface Command {}

  record Append(TrailEvent event, CompletableFuture<Void> stored) implements Command {}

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
        .onCommand(Append.class, this::onAppend)
        .onCommand(Close.class, () -> Effect().stop())
        .build();
  }

  private Effect<TrailEvent, TrailEvent> onAppend(TrailEvent head, Append append) {
    if (!append.event().follows(head.id())) {
      return Effect().stop();
    }
    return Effect()
        .persist(append.event())
        .thenRun(
            () -> {
              append.stored().complete(null);
              signals.stored(trail, append.event());
            });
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

  /** Recovery reads every event since the last snapshot, so that is bounded in bytes too. */
  @Override
  public boolean shouldSnapshot(TrailEvent head, TrailEvent event, long number) {
    return event.bytesThrough() / BYTES_PER_SNAPSHOT
        != (event.bytesThrough() - event.size()) / BYTES_PER_SNAPSHOT;
  }

  @Override
  public RetentionCriteria retentionCriteria() {
    return RetentionCriteria.snapshotEvery(EVENTS_PER_SNAPSHOT, 1);
  }
}
