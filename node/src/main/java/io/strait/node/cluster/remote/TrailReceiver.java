package io.strait.node.cluster.remote;

import io.strait.config.InputException;
import io.strait.config.names.Names;
import io.strait.node.cluster.catalog.CatalogAccess;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.trail.LocalTrailSink;
import io.strait.persistence.trail.TrailSignals;
import io.strait.persistence.trail.TrailSink;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Stores what other clusters' pumps and extracts send to this node. Any node can do so, with no
 * hand-over: an event is taken only if it follows the trail's last, whoever wrote that.
 */
public final class TrailReceiver {
  private static final Duration LONGEST_WRITE = Duration.ofSeconds(12);

  private record Open(Sender.Writer writer, TrailSink sink) {}

  private final Journal journal;
  private final CatalogAccess catalog;
  private final TrailSignals signals;
  private final LocalTrailSink.Parent parent;
  private final Function<String, Optional<String>> fullBecause;
  private final Map<String, Open> open = new ConcurrentHashMap<>();

  /** The last argument says why a trail is full, if it is. */
  public TrailReceiver(
      Journal journal,
      CatalogAccess catalog,
      TrailSignals signals,
      LocalTrailSink.Parent parent,
      Function<String, Optional<String>> fullBecause) {
    this.journal = journal;
    this.catalog = catalog;
    this.signals = signals;
    this.parent = parent;
    this.fullBecause = fullBecause;
  }

  public static void requireRemote(String trail, String writer) {
    String[] parts = writer.split("@", -1);
    if (parts.length != 2
        || !parts[1].matches("[0-9a-f]{8}")
        || !Names.process(parts[0]).equals(parts[0])
        || !Names.trail(trail).equals(trail)) {
      throw new InputException("the trail or its writer is misnamed");
    }
  }

  public void claim(String trail, String writer) {
    requireRemote(trail, writer);
    catalog.propose(new CatalogEvent.TrailClaimed(trail, writer));
  }

  /** A second way into a trail. Whichever of the two is behind fails, and has to open it again. */
  public TrailSink borrow(String trail) throws InterruptedException {
    return new LocalTrailSink(trail, signals, parent);
  }

  public TrailEvent open(String trail, Sender.Writer writer) throws InterruptedException {
    claim(trail, writer.name());
    new Sender(trail, journal).introduce(writer);
    Open opened = new Open(writer, new LocalTrailSink(trail, signals, parent));
    Open earlier = open.put(trail, opened);
    if (earlier != null) {
      earlier.sink().close();
    }
    TrailEvent head = opened.sink().head();
    if (!head.batch().kind().leavesTransactionOpen()) {
      refuseIfFull(trail);
    }
    return head;
  }

  public void append(String trail, Sender.Writer writer, List<TrailEvent> events)
      throws InterruptedException {
    Open opened = open.get(trail);
    if (opened == null || !opened.writer().name().equals(writer.name())) {
      throw new JournalException("trail " + trail + " has not been opened on this node");
    } else if (!opened.writer().equals(writer)) {
      new Sender(trail, journal).introduce(writer);
      open.replace(trail, opened, new Open(writer, opened.sink()));
    }
    CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    for (TrailEvent event : events) {
      if (!event.batch().kind().continuesTransaction()) {
        refuseIfFull(trail);
      }
      last = opened.sink().append(event);
    }
    try {
      last.get(LONGEST_WRITE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new JournalException("trail " + trail + " could not be written");
    }
  }

  private void refuseIfFull(String trail) {
    Optional<String> reason = fullBecause.apply(trail);
    if (reason.isPresent()) {
      throw new Fault(Code.TRAIL_FULL, reason.get(), "");
    }
  }
}
