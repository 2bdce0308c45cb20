package io.strait.node.replication.pump;

import io.strait.config.params.ExtractParams;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.TableFilter;
import io.strait.node.support.run.Pause;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.StoredEvents;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailBreak;
import io.strait.persistence.trail.TrailReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A pump at work. Each event that it reads becomes exactly one event of each of its trails, which
 * names the event that it was made from.
 *
 * <p>Invariant: that name is the pump's only checkpoint, and is stored with the copy. So whatever
 * breaks, on either side of a link, the pump asks each trail for its head and goes on from there.
 * Inside a large transaction, its filters first read that transaction again from its beginning.
 */
public final class PumpLoop {
  private static final Duration IDLE_WAIT = Duration.ofSeconds(1);
  private static final Duration BUSY_WAIT = Duration.ofMillis(5);
  private static final Duration LAST_WRITES = Duration.ofSeconds(3);

  private final Placement placement;
  private final StoredEvents store;
  private final TrailReader reader;
  private final List<PumpOutput> outputs = new ArrayList<>();
  private final Run run;
  private final EntryReader decoder = new EntryReader();
  private boolean inParts;
  private boolean inStep;

  public PumpLoop(
      ExtractParams params,
      Placement placement,
      StoredEvents store,
      TrailReader reader,
      List<TrailAppender> trails,
      HiddenColumns hidden,
      Run run) {
    this.placement = placement;
    this.store = store;
    this.reader = reader;
    this.run = run;
    for (int i = 0; i < trails.size(); i++) {
      TableFilter filter =
          new TableFilter(
                  params, params.outputs().get(i), table -> false, TableFilter.discardsOf(run))
              .remembering(hidden);
      outputs.add(new PumpOutput(trails.get(i), filter, placement, run.gauge()));
    }
  }

  /** Returns when the run is stopping. */
  public void run() throws InterruptedException {
    run.onStop(reader::wake);
    try {
      resume();
      while (!run.stopping()) {
        turn();
      }
    } catch (TrailBreak broken) {
      throw placement.cannotPass(broken);
    }
    for (PumpOutput output : outputs) {
      output.trail().awaitIdle(LAST_WRITES);
    }
    showProgress();
  }

  /**
   * A trail that has nothing of this pump yet begins with the last event of the slowest other.
   * Until it has stored one, no trail is given the next, so that this stays the same after a
   * failure.
   */
  private void resume() {
    Optional<EventId> slowest =
        outputs.stream()
            .flatMap(output -> output.copiedThrough().stream())
            .min(Comparator.comparingLong(EventId::number));
    slowest.ifPresentOrElse(
        allHaveBegun() ? reader::seekAfter : reader::seekAt,
        () -> reader.seek(placement.startEvent()));
    outputs.stream()
        .filter(PumpOutput::needsOpenTransaction)
        .flatMapToLong(
            output ->
                OpenTransaction.firstPart(
                    store, placement.trail(), output.trail().head().upstream().event().number())
                    .stream())
        .filter(first -> first <= slowest.orElseThrow().number())
        .min()
        .ifPresent(reader::seek);
    inParts =
        outputs.stream()
            .anyMatch(output -> output.trail().head().batch().kind().leavesTransactionOpen());
    run.gauge().reached(Progress.NONE);
    showProgress();
    run.gauge().enter(Phase.RUNNING);
  }

  private void turn() throws InterruptedException {
    showProgress();
    for (PumpOutput output : outputs) {
      if (inStep ? !output.trail().isIdle() : !output.trail().hasRoom()) {
        output.trail().awaitProgress(IDLE_WAIT);
        return;
      }
    }
    if (!inParts && Pause.waitOut(run, () -> {})) {
      return;
    }
    boolean busy = outputs.stream().anyMatch(output -> !output.trail().isIdle());
    TrailEvent event = reader.next(busy ? BUSY_WAIT : IDLE_WAIT);
    if (event != null) {
      List<Entry> entries = decoder.read(event.batch());
      inStep = !allHaveBegun();
      outputs.forEach(output -> output.copy(event, entries));
      inParts = event.batch().kind().leavesTransactionOpen();
    }
  }

  private boolean allHaveBegun() {
    return outputs.stream().allMatch(output -> output.copiedThrough().isPresent());
  }

  /** Purge follows it, so it stays before an open transaction that a restart would read again. */
  private void showProgress() {
    if (outputs.stream().noneMatch(PumpOutput::holdsOpenTransaction)
        && outputs.stream()
            .allMatch(
                output -> output.trail().durable().upstream().placement() == placement.id())) {
      TrailEvent slowest =
          outputs.stream()
              .map(output -> output.trail().durable())
              .min(Comparator.comparingLong(event -> event.upstream().event().number()))
              .orElseThrow();
      Batch batch = slowest.batch();
      Progress shown = run.gauge().read().progress();
      long event = slowest.upstream().event().number();
      if (shown == null || shown.event() != event) {
        run.gauge()
            .reached(
                new Progress(
                    batch.capture(),
                    batch.position().csn(),
                    event,
                    placement.id(),
                    Progress.lagSince(batch.commitMicros())));
      }
    }
  }
}
