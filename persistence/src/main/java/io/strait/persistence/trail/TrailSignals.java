package io.strait.persistence.trail;

import static java.util.Objects.requireNonNull;

import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.time.Time;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Tells this node's readers that a trail has grown. Signals only save time: a reader that misses
 * one finds the event when it next polls.
 */
public final class TrailSignals {
  /** Carries signals to and from the other nodes. */
  public interface Relay {
    void grew(String trail, long last);

    void readersChanged();
  }

  private final Map<String, List<TrailInbox>> inboxes = new ConcurrentHashMap<>();
  private final Time time;
  private volatile @Nullable Relay relay;

  public TrailSignals() {
    this(Time.SYSTEM);
  }

  /** The readers wait for signals by this clock. */
  public TrailSignals(Time time) {
    this.time = time;
  }

  Time time() {
    return time;
  }

  public void relayThrough(Relay relay) {
    this.relay = relay;
  }

  /** The trails that have a reader on this node. */
  public List<String> trailsBeingRead() {
    return inboxes.entrySet().stream()
        .filter(readers -> !readers.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The event was stored through this node, so its readers need not fetch it. */
  public void stored(String trail, TrailEvent event) {
    inboxes.getOrDefault(trail, List.of()).forEach(inbox -> inbox.offer(event));
    Relay others = relay;
    if (others != null) {
      others.grew(trail, event.number());
    }
  }

  public void grewElsewhere(String trail, long last) {
    inboxes.getOrDefault(trail, List.of()).forEach(inbox -> inbox.announce(last));
  }

  void subscribe(String trail, TrailInbox inbox) {
    inboxes.computeIfAbsent(trail, name -> new CopyOnWriteArrayList<>()).add(inbox);
    Relay others = relay;
    if (others != null) {
      others.readersChanged();
    }
  }

  void unsubscribe(String trail, TrailInbox inbox) {
    requireNonNull(inboxes.get(trail)).remove(inbox);
  }
}
