package io.strait.persistence.trail;

import io.strait.persistence.change.Entry;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.format.EntryWriter;
import io.strait.persistence.time.Time;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Follows a trail, event by event. It throws {@link TrailBreak} rather than pass a hole or cross
 * into another history of the trail.
 *
 * <p>It takes room for a large event before it fetches that or gives it out, and keeps the room
 * until it is asked for the next.
 */
public final class TrailReader implements AutoCloseable {

  private final long pollNanos;
  private final String trail;
  private final StoredEvents store;
  private final TrailSignals signals;
  private final Room room;
  private final Time time;
  private final TrailInbox inbox;
  private final Deque<TrailEvent> fetched = new ArrayDeque<>();
  private @Nullable EventId previous;
  private long next = 1;
  private long highestRead;
  private UnaryOperator<TrailEvent> trimming = event -> event;
  private Consumer<TrailEvent> inspector = event -> {};
  private @Nullable TrailSweeper sweeper;
  private boolean lastWasEncrypted;
  private boolean inRoom;
  private @Nullable TrailEvent putBack;

  /** The size of the next event, while that waits for room; otherwise 0. */
  private long awaitedBytes;

  private long pollAt;

  public TrailReader(String trail, StoredEvents store, TrailSignals signals) {
    this(trail, store, signals, Room.UNBOUNDED);
  }

  public TrailReader(String trail, StoredEvents store, TrailSignals signals, Room room) {
    this.room = room;
    this.trail = trail;
    this.store = store;
    this.signals = signals;
    time = signals.time();
    inbox = new TrailInbox(time);
    pollAt = time.nanos();
    // Only a signal from another node can be lost.
    pollNanos = Duration.ofSeconds(store.isShared() ? 1 : 15).toNanos();
    signals.subscribe(trail, inbox);
  }

  /** Empties the transactions of one event that have a lower commit number. */
  public void skipPast(long number, long belowCsn) {
    trimming =
        event ->
            event.number() == number && belowCsn > 0
                ? event.with(emptied(event.batch(), belowCsn))
                : event;
  }

  /** Barriers stand in for what is left out, so that the other records keep their places. */
  private static Batch emptied(Batch batch, long belowCsn) {
    EntryWriter writer = new EntryWriter();
    boolean passing = false;
    for (Entry entry : new EntryReader().read(batch)) {
      passing = entry instanceof Entry.Begin begin ? begin.csn() < belowCsn : passing;
      boolean bounds = entry instanceof Entry.Begin || entry instanceof Entry.Commit;
      writer.add(passing && !bounds ? new Entry.Barrier("") : entry);
    }
    return writer.take(batch.kind(), batch.capture(), batch.position());
  }

  /** The inspector sees each event before the reader's user does, and may throw to keep it back. */
  public void inspectWith(Consumer<TrailEvent> inspector) {
    this.inspector = inspector;
  }

  /** Purges what it has read, for the only reader of a trail that is never read twice. */
  public void purgeBehind(TrailStore journal) {
    sweeper = new TrailSweeper(trail, journal);
  }

  /** Whether it has been sent back to an event that it had given out. */
  public boolean hasGoneBack() {
    return next <= highestRead;
  }

  public boolean lastWasEncrypted() {
    return lastWasEncrypted;
  }

  /** Whether {@link #next} gave nothing although there is an event, for lack of memory. */
  public boolean isWaitingForRoom() {
    return awaitedBytes > 0;
  }

  /** Makes this event the next. */
  public void seek(long number) {
    previous = null;
    next = number;
    fetched.clear();
    putBack = null;
    awaitedBytes = 0;
    leaveRoom();
    pollAt = time.nanos();
  }

  /** Goes on after an event that was read earlier, once it is shown to be still the same one. */
  public void seekAfter(EventId checkpoint) {
    Optional<StoredEvents.Outline> same =
        store
            .outlineFrom(trail, checkpoint.number())
            .filter(first -> first.id().number() == checkpoint.number());
    if (same.isEmpty()) {
      long last = store.last(trail);
      if (last < checkpoint.number()) {
        throw TrailBreak.wentBack(
            trail, "ends at event " + last + ", before event " + checkpoint.number(), last + 1);
      }
      // It was purged. The next event still proves by its chain that nothing is missing.
    } else if (!same.get().id().equals(checkpoint)) {
      throw TrailBreak.rewritten(trail, checkpoint.number());
    }
    seek(checkpoint.number() + 1);
    previous = checkpoint;
  }

  /** Reads an event once more, if it is still the same one. */
  public void seekAt(EventId checkpoint) {
    seekAfter(checkpoint);
    seek(checkpoint.number());
  }

  /** The next event, or null if there is none before the time is up or {@link #wake} is called. */
  public @Nullable TrailEvent next(Duration longest) throws InterruptedException {
    TrailEvent again = putBack;
    if (again != null) {
      putBack = null;
      return again;
    }
    if (sweeper != null) {
      sweeper.passed(next - 1);
    }
    if (inRoom) {
      leaveRoom();
    }
    if (fetched.isEmpty() && awaitedBytes == 0) {
      obtain(longest);
    }
    if (!fetched.isEmpty() && fetched.element().batch().rawLength() > Room.SMALL_BYTES) {
      awaitedBytes = fetched.element().batch().rawLength();
    }
    if (awaitedBytes > 0 && !enterRoom(longest)) {
      return null;
    }
    TrailEvent event = fetched.poll();
    if (event == null) {
      return null;
    }
    if (event.number() != next) {
      throw new TrailBreak(
          "events " + next + " to " + (event.number() - 1) + " of trail " + trail + " were purged",
          event.number());
    }
    if (previous != null && !event.follows(previous)) {
      throw TrailBreak.rewritten(trail, previous.number());
    }
    inspector.accept(event);
    previous = event.id();
    highestRead = Math.max(highestRead, next++);
    lastWasEncrypted = event.encrypted();
    return trimming.apply(event);
  }

  /**
   * Makes {@link #next} give this event, its last, once more. Returns it without its entries: a
   * large one that stayed in a caller's variable would take memory after its room was released.
   */
  public TrailEvent putBack(TrailEvent event) {
    putBack = event;
    return event.asHead();
  }

  /** Ends a wait in {@link #next}, from any thread. */
  public void wake() {
    inbox.wake();
  }

  private boolean enterRoom(Duration longest) {
    inRoom = room.take(awaitedBytes, longest);
    if (inRoom) {
      if (fetched.isEmpty()) {
        fetched.addAll(store.read(trail, next, Math.max(awaitedBytes, Room.SMALL_BYTES)));
      }
      awaitedBytes = 0;
    }
    return inRoom;
  }

  private void leaveRoom() {
    inRoom = false;
    room.release();
  }

  private void obtain(Duration longest) throws InterruptedException {
    long untilPoll = pollAt - time.nanos();
    Duration wait = Duration.ofNanos(Math.max(0, Math.min(longest.toNanos(), untilPoll)));
    boolean announced = inbox.awaitEvent(next, wait);
    TrailEvent handedOver = inbox.take(next);
    if (handedOver != null) {
      pollAt = time.nanos() + pollNanos;
      fetched.add(handedOver);
      return;
    }
    if (announced || pollAt - time.nanos() <= 0) {
      fetched.addAll(store.read(trail, next, Room.SMALL_BYTES));
      if (fetched.isEmpty()) {
        awaitedBytes = store.outlineFrom(trail, next).map(StoredEvents.Outline::bytes).orElse(0L);
      }
      boolean none = fetched.isEmpty() && awaitedBytes == 0;
      // Until a read comes back short of what was announced, or empty, there may be more.
      boolean caughtUp = none || announced;
      pollAt = time.nanos() + (caughtUp ? pollNanos : 0);
      if (none && announced) {
        throw TrailBreak.wentBack(trail, "has lost event " + next, next);
      }
    }
  }

  @Override
  public void close() {
    leaveRoom();
    signals.unsubscribe(trail, inbox);
  }
}
