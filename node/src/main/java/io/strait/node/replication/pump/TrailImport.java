package io.strait.node.replication.pump;

import io.strait.config.InputException;
import io.strait.config.api.TrailImported;
import io.strait.config.api.TrailTransfer;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailSink;
import io.strait.persistence.trail.TrailStore;
import java.time.Duration;
import java.util.List;

/**
 * Adds events from a file to a trail, as a pump would have: each names the event that it was made
 * from.
 *
 * <p>Invariant: an event is stored only if it follows the one that the trail's last was made from.
 * So files and the pump can take turns, and overlap, with nothing doubled or left out.
 */
public final class TrailImport {
  private static final Duration LONGEST_WRITE = Duration.ofSeconds(30);

  private final String name;
  private final TrailTransfer.Header header;
  private final TrailStore store;
  private final TrailAppender trail;
  private boolean encrypted;

  /** Takes over the sink. */
  public TrailImport(String name, TrailTransfer.Header header, TrailStore store, TrailSink sink)
      throws InterruptedException {
    this.name = name;
    this.header = header;
    this.store = store;
    trail = new TrailAppender(sink, () -> encrypted);
  }

  public TrailImported add(List<TrailEvent> events) throws InterruptedException {
    try (trail) {
      long copied = trail.head().upstream().event().number();
      List<TrailEvent> known =
          events.stream().takeWhile(event -> event.number() <= copied).toList();
      if (!known.isEmpty()) {
        requireSame(known.get(known.size() - 1));
      }
      long stored = 0;
      for (TrailEvent event : events.subList(known.size(), events.size())) {
        stored += add(event) ? 1 : 0;
      }
      trail.awaitIdle(LONGEST_WRITE);
      if (!trail.isIdle()) {
        throw new JournalException("trail " + name + " could not be written in time");
      }
      return new TrailImported(name, stored, events.size() - stored);
    }
  }

  private boolean add(TrailEvent event) throws InterruptedException {
    EventId copied = trail.head().upstream().event();
    boolean first = trail.head().number() == 0;
    if (first ? event.number() > header.beginning() : !event.follows(copied)) {
      long needed = first ? header.beginning() : copied.number() + 1;
      throw event.number() == needed || (!first && copied.number() == 0)
          ? foreign()
          : new InputException(
              "trail %s needs event %s next, and the file goes on at %s; first import the file that has it, or export again with EXTSEQNO %2$s"
                  .formatted(name, needed, event.number()));
    }
    while (!trail.hasRoom()) {
      trail.awaitProgress(LONGEST_WRITE);
    }
    encrypted = event.encrypted();
    trail.append(event.batch(), new TrailEvent.Upstream(header.placement(), event.id()), () -> {});
    return true;
  }

  /** Copies lie as far apart as what they were made from. One that was purged cannot be checked. */
  private void requireSame(TrailEvent known) {
    TrailEvent head = trail.head();
    long number = head.number() - (head.upstream().event().number() - known.number());
    if (number < 1
        || store
            .event(name, number)
            .filter(copy -> !copy.upstream().event().equals(known.id()))
            .isPresent()) {
      throw foreign();
    }
  }

  private InputException foreign() {
    return new InputException(
        "trail "
            + name
            + " has other events than the file; import it into a new trail, as in IMPORT TRAIL name, FILE path");
  }
}
