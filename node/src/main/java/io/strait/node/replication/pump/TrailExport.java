package io.strait.node.replication.pump;

import io.strait.config.InputException;
import io.strait.config.api.TrailTransfer;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.TableFilter;
import io.strait.node.support.run.Gauge;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailBreak;
import io.strait.persistence.trail.TrailReader;
import io.strait.persistence.trail.TrailSignals;
import io.strait.persistence.trail.TrailSink;
import io.strait.persistence.trail.TrailStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads one page of a trail for a file. Through a pump's output, the events are what that pump
 * would have made of them, so that it can go on after them.
 */
public final class TrailExport {
  private final TrailStore store;
  private final Placement placement;
  private final @Nullable TableFilter filter;
  private final UnaryOperator<Boolean> encrypts;
  private final EntryReader decoder = new EntryReader();

  /**
   * The filter is null for the trail as it is.
   *
   * @param encrypts whether an event is to be encrypted, given whether it was
   */
  public TrailExport(
      TrailStore store,
      Placement placement,
      @Nullable TableFilter filter,
      UnaryOperator<Boolean> encrypts) {
    this.store = store;
    this.placement = placement;
    this.filter = filter;
    this.encrypts = encrypts;
  }

  /** Adds the events, and returns where the next page begins. */
  public TrailTransfer.Page read(TrailTransfer.Page from, List<TrailEvent> page)
      throws InterruptedException {
    long opened = from.opened();
    if (filter != null
        && opened == 0
        && filter.readsTransactions()
        && continuesTransaction(from.next())) {
      opened = OpenTransaction.firstPart(store, placement.trail(), from.next() - 1).orElse(0);
    }
    if (filter != null && opened > 0) {
      store
          .event(placement.trail(), opened)
          .ifPresent(first -> filter.skip(decoder.read(first.batch()).get(0)));
    }
    long next = from.next();
    try (TrailReader reader = new TrailReader(placement.trail(), store, new TrailSignals())) {
      reader.skipPast(placement.startEvent(), placement.startCsn());
      reader.seek(next);
      for (long bytes = 0; next <= from.last() && bytes < TrailTransfer.PAGE_BYTES; next++) {
        TrailEvent event = reader.next(Duration.ZERO);
        if (event == null) {
          throw new InputException("trail " + placement.trail() + " was deleted meanwhile");
        }
        Batch.Kind kind = event.batch().kind();
        opened = kind == Batch.Kind.FIRST_PART ? next : kind.leavesTransactionOpen() ? opened : 0;
        page.add(copy(event).encrypted(encrypts.apply(event.encrypted())));
        bytes += event.size();
      }
    } catch (TrailBreak broken) {
      throw new InputException(broken.getMessage() + "; give a later EXTSEQNO");
    }
    return new TrailTransfer.Page(next, from.last(), opened);
  }

  private boolean continuesTransaction(long number) {
    return store
        .event(placement.trail(), number)
        .filter(event -> event.batch().kind().continuesTransaction())
        .isPresent();
  }

  private TrailEvent copy(TrailEvent event) throws InterruptedException {
    if (filter == null) {
      return event;
    }
    Copy copy =
        new Copy(
            new TrailEvent.Upstream(
                placement.id(), new EventId(event.number() - 1, event.previousStamp())));
    new PumpOutput(new TrailAppender(copy), filter, placement, new Gauge())
        .copy(event, decoder.read(event.batch()));
    return event.with(copy.head().batch());
  }

  /** Stands for the pump's trail, which has all up to the event in hand. */
  private static final class Copy implements TrailSink {
    private TrailEvent last;

    Copy(TrailEvent.Upstream before) {
      last = TrailEvent.NONE.followedBy(TrailEvent.NONE.batch(), before);
    }

    @Override
    public TrailEvent head() {
      return last;
    }

    @Override
    public CompletableFuture<Void> append(TrailEvent event) {
      last = event;
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void close() {}
  }
}
