package io.strait.node.replication.pump;

import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.TableFilter;
import io.strait.node.support.run.Gauge;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.event.TrailEvent.Upstream;
import io.strait.persistence.format.EntryWriter;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailBreak;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One trail of a running pump. */
final class PumpOutput {
  private final TrailAppender trail;
  private final TableFilter filter;
  private final Placement placement;
  private final Gauge gauge;
  private final boolean readsTransactions;
  private final EntryWriter writer = new EntryWriter();

  /** Whether the trail's last event is a copy that this pump can go on from. */
  private boolean following;

  private Tally tally = new Tally();

  PumpOutput(TrailAppender trail, TableFilter filter, Placement placement, Gauge gauge) {
    this.trail = trail;
    this.filter = filter;
    this.placement = placement;
    this.gauge = gauge;
    readsTransactions = filter.readsTransactions();
    Upstream last = trail.head().upstream();
    following = last.event().number() > 0 && !placement.overrides(last.placement());
  }

  TrailAppender trail() {
    return trail;
  }

  Optional<EventId> copiedThrough() {
    return following ? Optional.of(trail.head().upstream().event()) : Optional.empty();
  }

  /** Whether its filter must be shown the earlier parts of a transaction before it can go on. */
  boolean needsOpenTransaction() {
    return following && readsTransactions && trail.head().batch().kind().leavesTransactionOpen();
  }

  boolean holdsOpenTransaction() {
    return readsTransactions && trail.durable().batch().kind().leavesTransactionOpen();
  }

  void copy(TrailEvent event, List<Entry> entries) {
    EventId copied = trail.head().upstream().event();
    if (following && event.number() <= copied.number()) {
      if (event.number() == copied.number() && !event.id().equals(copied)) {
        throw placement.cannotPass(TrailBreak.rewritten(placement.trail(), copied.number()));
      }
      entries.forEach(filter::skip);
      return;
    }
    if (!following && !begin(event, copied)) {
      return;
    }
    if (event.batch().kind() == Batch.Kind.ABORT) {
      filter.forgetNotices();
    }
    Batch batch = filtered(event.batch(), entries);
    boolean leftOpen = batch.kind().leavesTransactionOpen();
    Tally closed = leftOpen || batch.kind() == Batch.Kind.ABORT ? new Tally() : tally;
    if (!leftOpen) {
      tally = new Tally();
    }
    trail.append(batch, new Upstream(placement.id(), event.id()), () -> gauge.count(closed));
  }

  /** Begins at a transaction. Unless that is where the trail left off, its readers are stopped. */
  private boolean begin(TrailEvent first, EventId copied) {
    boolean seamless = first.follows(copied);
    if (first.batch().kind().continuesTransaction() && !(seamless && trail.head().number() > 0)) {
      return false;
    }
    if (trail.head().number() > 0 && !seamless) {
      trail.abortOpenTransaction();
      Batch gap = Batch.empty(Batch.Kind.GAP, first.batch().capture(), first.batch().position());
      trail.append(gap, Upstream.NONE, () -> {});
    }
    following = true;
    return true;
  }

  /** The batch itself, still compressed, when the filter takes all of it. */
  private Batch filtered(Batch batch, List<Entry> entries) {
    List<Entry> kept = new ArrayList<>(entries.size());
    boolean whole = true;
    for (Entry entry : entries) {
      Entry taken = filter.apply(entry);
      if (entry != taken) {
        whole = false;
        kept.addAll(filter.noticesFor(entry));
      }
      if (taken instanceof Entry.Commit
          && batch.kind() == Batch.Kind.WHOLE
          && kept.get(kept.size() - 1) instanceof Entry.Begin) {
        kept.remove(kept.size() - 1);
      } else if (taken != null) {
        kept.add(taken);
      }
    }
    kept.forEach(tally::count);
    if (whole) {
      return batch;
    }
    kept.forEach(writer::add);
    Batch written = writer.take(batch.kind(), batch.capture(), batch.position());
    return new Batch(
        batch.kind(),
        batch.capture(),
        batch.position(),
        batch.commitMicros(),
        written.rawLength(),
        written.payload());
  }
}
