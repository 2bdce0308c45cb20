package io.strait.node.replication.counts;

import io.strait.config.api.Json;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.store.CaptureStore;
import io.strait.persistence.trail.StoredEvents;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the transactions that a crash has kept from being counted. Counts are stored every few
 * seconds with a mark of how far they reach, and what lies between that and the checkpoint is still
 * in a trail.
 *
 * @param memory the process's own, for {@link #memoryOf}
 * @param known how far the process has stored its progress, and so at least its counts
 */
public record Recount(StoredEvents trails, CaptureStore memory, Run run, Progress known) {
  private static final String START = "start ";

  public static CaptureStore memoryOf(Journal journal, String entityId) {
    return new CaptureStore(journal, entityId + " counts");
  }

  /**
   * Passes on each transaction from an output's mark up to {@code now}, as what it is counted for.
   *
   * @param trail the one whose events the marks name
   */
  void since(
      String output,
      String trail,
      Progress now,
      Function<Entry, @Nullable Entry> filter,
      BiConsumer<Long, Tally> transactions) {
    Optional<Progress> mark =
        run.gauge()
            .counted(output)
            .filter(any -> any.placement() == now.placement())
            .or(() -> start(output, now));
    if (mark.isEmpty()) {
      return;
    }
    Progress from = mark.get();
    EntryReader decoder = new EntryReader();
    Tally open = null;
    long csn = 0;
    boolean isEmpty = true;
    for (long next = from.event(); next <= now.event() && !from.equals(now); ) {
      List<TrailEvent> events = trails.read(trail, next, Integer.MAX_VALUE);
      next = events.isEmpty() ? Long.MAX_VALUE : events.get(events.size() - 1).number() + 1;
      for (TrailEvent event :
          events.stream().filter(each -> each.number() <= now.event()).toList()) {
        for (Entry read : decoder.read(event.batch())) {
          if (read instanceof Entry.Begin begin) {
            csn = begin.csn();
            open = isBetween(from, now, event, csn) ? new Tally() : null;
            isEmpty = event.batch().kind() == Batch.Kind.WHOLE;
          }
          // The parameters may have changed since what was counted, so the filter never sees that.
          Entry entry = open == null ? null : filter.apply(read);
          if (open != null && entry != null && !(entry instanceof Entry.Begin)) {
            open.count(entry);
            if (!(entry instanceof Entry.Commit)) {
              isEmpty = false;
            } else if (!isEmpty) {
              transactions.accept(csn, open);
            }
          }
        }
      }
    }
  }

  /** Release 0.1.0 stores counts with no mark, so its progress is a bound too. */
  private boolean isBetween(Progress from, Progress to, TrailEvent event, long csn) {
    boolean isKnown =
        known.placement() == to.placement()
            && known.capture().equals(event.batch().capture())
            && csn < known.csn();
    return !isKnown
        && (event.number() > from.event() || csn >= from.csn())
        && (event.number() < to.event() || csn < to.csn());
  }

  /**
   * Where the output began, for a crash before its first counts are stored. Empty if that is now.
   */
  private Optional<Progress> start(String output, Progress now) {
    Optional<Progress> earlier =
        memory.of(START + output).stream()
            .map(version -> Json.read(version.body(), Progress.class))
            .filter(start -> start.placement() == now.placement())
            .findFirst();
    if (earlier.isEmpty()) {
      memory.put(List.of(new CaptureStore.Version(START + output, 0, Json.write(now))));
    }
    return earlier;
  }
}
