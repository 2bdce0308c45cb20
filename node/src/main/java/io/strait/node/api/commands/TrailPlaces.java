package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.search.Bisection;
import io.strait.persistence.change.Entry;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.TrailStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Finds the place in a trail that an operator means. */
record TrailPlaces(TrailStore store, String trail) {
  Placement find(Begin begin) {
    TrailStore.Extent extent = store.extent(trail);
    if (begin instanceof Begin.AtEvent at) {
      return atRecord(Math.max(1, at.event()), at.record(), extent);
    } else if (begin instanceof Begin.AtTime at) {
      return atTime(at.instant(), extent);
    } else if (!(begin instanceof Begin.Now)) {
      throw new InputException(
          "a place in a trail is an event or a time; to apply from a commit on, use START REPLICAT name, ATCSN n");
    }
    return place(extent.last() + 1, 0);
  }

  /**
   * Where the trail's last load begins, or the first that it was appended to; empty if it has a
   * source's changes.
   */
  Optional<Placement> ofLastLoad() {
    TrailStore.Extent extent = store.extent(trail);
    Batch last =
        store
            .event(trail, extent.last())
            .orElseThrow(
                () -> new InputException("trail " + trail + " is empty; run its extract first"))
            .batch();
    if (!OneOffLoads.isLoad(last.capture())) {
      return Optional.empty();
    }
    if (last.kind() == Batch.Kind.ABORT) {
      throw new InputException(
          "the load in trail " + trail + " was broken off; run its extract again");
    }
    long first = opening(extent.first(), extent.last());
    while (OneOffLoads.isAppended(event(first).batch())
        && first > extent.first()
        && OneOffLoads.isLoad(event(first - 1).batch().capture())) {
      first = opening(extent.first(), first - 1);
    }
    return Optional.of(place(first, 0));
  }

  /** Of the load that has the last of these events. */
  private long opening(long from, long through) {
    String load = event(through).batch().capture();
    long first =
        Bisection.first(from, through, number -> event(number).batch().capture().equals(load));
    if (!OneOffLoads.opens(event(first).batch())) {
      throw new InputException(
          "the load in trail " + trail + " has been purged; run its extract again");
    }
    return first;
  }

  private Placement atRecord(long number, int record, TrailStore.Extent extent) {
    if (number > extent.last() + 1) {
      throw new InputException(
          "the next event of trail %s will be %s; give that or an earlier one"
              .formatted(trail, extent.last() + 1));
    }
    if (record == 0) {
      return place(number, 0);
    }
    Batch batch = event(number).batch();
    List<Entry> entries = new EntryReader().read(batch);
    int upTo = record / 2 + record % 2; // a before image has the odd number below its entry's
    if (upTo > entries.size() || batch.kind().continuesTransaction()) {
      throw new InputException(
          "no transaction that begins in event %s has a record %s there; VIEW TRAIL lists the records"
              .formatted(number, record));
    }
    List<Entry.Begin> begun = transactions(entries.subList(0, upTo));
    return place(number, begun.size() > 1 ? begun.get(begun.size() - 1).csn() : 0);
  }

  private Placement atTime(Instant time, TrailStore.Extent extent) {
    if (time.isAfter(Instant.now())) {
      throw new InputException(time + " is yet to come; give an earlier time, or BEGIN NOW");
    }
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, time);
    long number = firstCommitted(micros, extent);
    if (number == extent.first()
        && number > 1
        && store.markFrom(trail, number).filter(mark -> mark.storedAt().isBefore(time)).isEmpty()) {
      throw new InputException(
          "what trail %s had of %s has been purged; give a later time".formatted(trail, time));
    }
    TrailEvent event = withCommit(number).orElse(null);
    if (event == null) {
      return place(number, 0);
    }
    List<Entry.Begin> begun = transactions(new EntryReader().read(event.batch()));
    int earlier = (int) begun.stream().takeWhile(begin -> begin.commitMicros() < micros).count();
    return place(event.number(), earlier == 0 ? 0 : begun.get(earlier - 1).csn() + 1);
  }

  /** The first event that can have a transaction of this time or a later one. */
  long firstCommitted(long micros, TrailStore.Extent extent) {
    return Bisection.first(
        extent.first(),
        extent.last(),
        from -> withCommit(from).map(next -> next.batch().commitMicros() >= micros).orElse(true));
  }

  /** The first event that has a part of a transaction with this commit number or a later one. */
  long firstReaching(long csn, TrailStore.Extent extent) {
    // Commit numbers grow only within one capture, so the latest that began early enough is taken.
    long last = extent.last();
    long first = last + 1;
    for (boolean tooLate = true; tooLate && first > extent.first(); ) {
      last = first - 1;
      String capture = event(last).batch().capture();
      first =
          Bisection.first(
              extent.first(), last, number -> event(number).batch().capture().equals(capture));
      tooLate = event(first).batch().position().csn() > csn + 1;
    }
    long found =
        Bisection.first(first, last, number -> event(number).batch().position().csn() > csn);
    return found > last ? found : firstPart(found, extent);
  }

  /**
   * Of the transaction that an event continues, as far as the trail has it; otherwise that event.
   */
  long firstPart(long number, TrailStore.Extent extent) {
    if (number <= extent.first() || !event(number).batch().kind().continuesTransaction()) {
      return number;
    }
    Batch earlier = event(number - 1).batch();
    return Bisection.first(
        extent.first(),
        number - 1,
        each -> {
          Batch part = event(each).batch();
          return part.kind().leavesTransactionOpen()
              && part.capture().equals(earlier.capture())
              && part.position().equals(earlier.position());
        });
  }

  /** The first event from this one on that has a commit time. */
  private Optional<TrailEvent> withCommit(long from) {
    for (List<TrailEvent> events = store.read(trail, from);
        !events.isEmpty();
        events = store.read(trail, events.get(events.size() - 1).number() + 1)) {
      for (TrailEvent event : events) {
        if (event.batch().commitMicros() > 0) {
          return Optional.of(event);
        }
      }
    }
    return Optional.empty();
  }

  private static List<Entry.Begin> transactions(List<Entry> entries) {
    return entries.stream()
        .filter(Entry.Begin.class::isInstance)
        .map(Entry.Begin.class::cast)
        .toList();
  }

  private TrailEvent event(long number) {
    return store
        .event(trail, number)
        .orElseThrow(
            () ->
                new InputException(
                    "trail %s does not have event %s; INFO TRAIL shows those that it has"
                        .formatted(trail, number)));
  }

  private Placement place(long event, long csn) {
    return new Placement(trail, event, System.currentTimeMillis(), csn);
  }
}
