package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.TrailCommands;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Entry;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.TrailStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * VIEW TRAIL: a line for each record that a search takes. It holds one read of the trail and the
 * listing, and ends after a fixed time with the place from which to go on.
 */
final class TrailListing {
  private static final int LONGEST_LISTING = 16 << 20;
  private static final Duration LONGEST_SEARCH = Duration.ofSeconds(20);
  private static final int MOST_EVENTS_BACK = 256;

  /**
   * A record, and the line of its transaction's BEGIN. A mark is an ABORT or a GAP, and is not
   * counted.
   */
  private record Line(String text, String begin, boolean isMark) {}

  private interface Taker {
    /** Returns false if it wants no more. */
    boolean take(long event, int record, Line line);
  }

  private final TrailCommands.ViewTrail view;
  private final TrailSearch search;
  private final TrailStore store;
  private final String trail;
  private final TrailStore.Extent extent;
  private final TrailPlaces places;
  private final long deadline;
  private final EntryReader decoder = new EntryReader();
  private final Deque<Line> lines = new ArrayDeque<>();
  private long characters;
  private int listed;
  private String ending = "";

  private String begin = "";
  private boolean takesTransaction = true;

  TrailListing(TrailCommands.ViewTrail view, TrailStore store, String trail, Duration longest) {
    this.view = view;
    this.store = store;
    this.trail = trail;
    search = new TrailSearch(view.search());
    extent = store.extent(trail);
    places = new TrailPlaces(store, trail);
    deadline = System.nanoTime() + longest.toNanos();
  }

  static Reply of(TrailCommands.ViewTrail view, Services services) {
    Catalog catalog = services.catalog().read();
    String trail = catalog.trailMeant(view.trail());
    if (!catalog.trails().containsKey(trail)) {
      throw new InputException(
          "there is no trail " + trail + " in this cluster; INFO TRAIL * lists them");
    }
    return new Reply.Text(new TrailListing(view, services.trails(), trail, LONGEST_SEARCH).text());
  }

  String text() {
    long first = Math.max(view.event(), search.firstEvent(places, extent));
    long last = search.lastEvent(places, extent);
    if (view.latest()) {
      listLast(first, last);
    } else {
      listFirst(first, last);
    }
    StringBuilder text =
        new StringBuilder(
            "Trail %s has events %s to %s.\n".formatted(trail, extent.first(), extent.last()));
    String shown = "";
    for (Line line : lines) {
      if (!line.isMark() && !line.begin().equals(shown) && !line.begin().equals(line.text())) {
        text.append(line.begin());
      }
      shown = line.isMark() ? shown : line.begin();
      text.append(line.text());
    }
    return text + (ending.isEmpty() ? Words.count(listed, "record") + "." : ending) + "\n";
  }

  private void listFirst(long first, long last) {
    long next =
        read(
            first,
            last,
            true,
            (event, record, line) -> {
              if (isFull() && !line.isMark()) {
                ending = "There is more, from EXTSEQNO %s, EXTRBA %s on.".formatted(event, record);
                return false;
              }
              lines.addLast(count(line, 1));
              return true;
            });
    if (ending.isEmpty() && next <= last) {
      ending =
          "%s so far, when the search's time was up. It can go on from EXTSEQNO %s."
              .formatted(Words.count(listed, "record"), next);
    }
  }

  /** A trail reads only forwards, so ever longer stretches are read, each before the last. */
  private void listLast(long first, long last) {
    long through = last;
    for (int events = 1;
        through >= first && !isFull();
        events = Math.min(2 * events, MOST_EVENTS_BACK)) {
      if (through < last && isLate()) {
        ending =
            "%s from event %s on, when the search's time was up. Give END with a time to search before that."
                .formatted(Words.count(listed, "record"), through + 1);
        return;
      }
      long from = Math.max(first, through - events + 1);
      Deque<Line> earlier = new ArrayDeque<>();
      read(
          from,
          through,
          false,
          (event, record, line) -> {
            earlier.addLast(count(line, 1));
            while (!earlier.isEmpty()
                && (listed > view.count() || characters > 2L * LONGEST_LISTING)) {
              count(earlier.removeFirst(), -1);
            }
            return true;
          });
      earlier.descendingIterator().forEachRemaining(lines::addFirst);
      through = from - 1;
    }
  }

  private Line count(Line line, int times) {
    listed += line.isMark() ? 0 : times;
    characters += (long) times * (line.text().length() + line.begin().length());
    return line;
  }

  private boolean isFull() {
    return listed >= view.count() || characters > LONGEST_LISTING;
  }

  private boolean isLate() {
    return System.nanoTime() - deadline > 0;
  }

  /** Returns the next event that it would have read. */
  private long read(long from, long through, boolean mayGiveUp, Taker taker) {
    if (from <= through) {
      enterTransactionOf(from);
    }
    long next = from;
    while (next <= through && !(mayGiveUp && next > from && isLate())) {
      List<TrailEvent> events = store.read(trail, next);
      for (TrailEvent event : events) {
        if (event.number() > through || !read(event, taker)) {
          return event.number();
        }
      }
      next = events.isEmpty() ? through + 1 : events.get(events.size() - 1).number() + 1;
    }
    return next;
  }

  private void enterTransactionOf(long event) {
    begin = "";
    takesTransaction = true;
    long first = places.firstPart(event, extent);
    if (first < event) {
      store
          .event(trail, first)
          .ifPresent(
              part ->
                  decoder.read(part.batch()).stream()
                      .limit(1)
                      .forEach(entry -> noteIfBegin(entry, first, 2)));
    }
  }

  private boolean read(TrailEvent event, Taker taker) {
    Batch batch = event.batch();
    long number = event.number();
    if (batch.kind() == Batch.Kind.ABORT || batch.kind() == Batch.Kind.GAP) {
      return taker.take(
          number,
          0,
          new Line(
              TrailRecords.line(number, 0, batch.kind() + " at " + batch.position()), "", true));
    }
    int record = 0;
    for (Entry entry : decoder.read(batch)) {
      record += 2;
      noteIfBegin(entry, number, record);
      if (takesTransaction
          && (number != view.event() || record >= view.record())
          && search.takesRecord(entry)
          && !taker.take(
              number,
              record,
              new Line(
                  TrailRecords.line(number, record, TrailRecords.describe(entry, view.values())),
                  search.picksRecords() || view.latest() ? begin : "",
                  false))) {
        return false;
      }
    }
    return true;
  }

  private void noteIfBegin(Entry entry, long event, int record) {
    if (entry instanceof Entry.Begin transaction) {
      takesTransaction = search.takes(transaction);
      begin = TrailRecords.line(event, record, TrailRecords.describe(entry, false));
    }
  }
}
