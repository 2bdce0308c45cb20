package io.strait.node.replication.counts;

import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.TableFilter;
import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailAppender;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the counts of an extract or a pump exact through a crash. */
public record WrittenCounts(Recount recount) {
  /** For a trail of this cluster, which can be read back. */
  public void ofExtract(String name, TrailAppender trail) {
    Function<TrailEvent, Progress> markOf = event -> mark(event, event.number(), 0);
    follow(name, name, trail, markOf.apply(trail.head()), entry -> entry, markOf);
  }

  /** The filter is one of its own, like the pump's. */
  public void ofPump(String name, TrailAppender trail, Placement placement, TableFilter filter) {
    Function<TrailEvent, Progress> markOf =
        event ->
            event.upstream().event().number() == 0
                    || placement.overrides(event.upstream().placement())
                ? new Progress("", placement.startCsn(), placement.startEvent(), placement.id(), 0)
                : mark(event, event.upstream().event().number(), placement.id());
    follow(name, placement.trail(), trail, markOf.apply(trail.head()), filter::apply, markOf);
  }

  private void follow(
      String output,
      String read,
      TrailAppender trail,
      Progress now,
      Function<Entry, @Nullable Entry> filter,
      Function<TrailEvent, Progress> markOf) {
    Gauge gauge = recount.run().gauge();
    Tally missed = new Tally();
    recount.since(output, read, now, filter, (csn, transaction) -> missed.add(transaction));
    gauge.countThrough(output, now, () -> gauge.count(missed));
    trail.runActionsThrough(
        (event, counting) -> {
          if (event.batch().kind().leavesTransactionOpen()) {
            counting.run();
          } else {
            gauge.countThrough(output, markOf.apply(event), counting);
          }
        });
  }

  private static Progress mark(TrailEvent event, long number, long placement) {
    return new Progress(
        event.batch().capture(), event.batch().position().csn(), number, placement, 0);
  }
}
