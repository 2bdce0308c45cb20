package io.strait.node.replication.extract;

import io.strait.node.replication.transform.TableFilter;
import io.strait.node.spi.capture.Source;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.time.Time;
import io.strait.persistence.trail.BatchCutter;
import io.strait.persistence.trail.TrailAppender;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One trail of a running extract. Trails advance apart, so each drops what it already has. */
final class CaptureOutput {
  private static final Duration FIRST_IDLE_STORE = Duration.ofSeconds(5);
  private static final Duration RAREST_IDLE_STORE = Duration.ofMinutes(5);

  /** Less log than this can be housekeeping, or the echo of a journal on the same server. */
  private static final long ECHO_BYTES = 1 << 20;

  private final TrailAppender trail;
  private final TableFilter filter;
  private final BatchCutter cutter;
  private final Position start;
  private final long fromMicros;
  private final Time time;

  /** They wait here while the trail skips transactions that it has. */
  private final Map<TableName, SequenceValue> unsent = new LinkedHashMap<>();

  private boolean skipping;
  private long storedAt;
  private Duration idleStoreAfter = FIRST_IDLE_STORE;

  CaptureOutput(
      TrailAppender trail, TableFilter filter, CaptureLoop.Task task, Position start, Run run) {
    String capture = task.capture();
    fromMicros = task.fromMicros();
    this.trail = trail;
    this.filter = filter;
    this.start = start;
    time = run.time();
    storedAt = time.nanos();
    cutter =
        new BatchCutter(
            capture,
            start,
            run.batchBytes(),
            (batch, tally) -> {
              storedAt = time.nanos();
              if (batch.rawLength() > 0) {
                idleStoreAfter = FIRST_IDLE_STORE;
              }
              trail.append(batch, TrailEvent.Upstream.NONE, () -> run.gauge().count(tally));
            });
    trail.abortOpenTransaction();
    if (!trail.head().batch().capture().equals(capture)) {
      Batch.Kind first = trail.head().number() == 0 ? Batch.Kind.WHOLE : Batch.Kind.GAP;
      trail.append(Batch.empty(first, capture, start), TrailEvent.Upstream.NONE, () -> {});
    }
  }

  /** Where a trail stands in a capture, if it has anything of it. */
  static Optional<Position> positionOf(TrailEvent head, String capture) {
    return Optional.of(head.batch()).filter(b -> b.capture().equals(capture)).map(Batch::position);
  }

  TrailAppender trail() {
    return trail;
  }

  BatchCutter cutter() {
    return cutter;
  }

  void accept(Entry entry, Source source) {
    if (entry instanceof Entry.Begin begin) {
      skipping = begin.csn() < start.csn() || begin.commitMicros() < fromMicros;
    }
    if (entry instanceof Entry.Sequences sequences) {
      sequences.values().forEach(value -> unsent.put(value.name(), value));
      return;
    } else if (skipping) {
      return;
    }
    if (entry instanceof Entry.Commit) {
      sendSequences();
      cutter.commit(source.position());
    } else {
      Entry taken = filter.apply(entry);
      if (taken != entry) {
        filter.noticesFor(entry).forEach(cutter::add);
      }
      if (taken != null) {
        cutter.add(taken);
      }
    }
  }

  private void sendSequences() {
    if (!unsent.isEmpty()) {
      Optional.ofNullable(filter.apply(new Entry.Sequences(List.copyOf(unsent.values()))))
          .ifPresent(cutter::add);
      unsent.clear();
    }
  }

  /**
   * Stores the bare position when only other tables change, so that the source can drop its log.
   * While the steps stay so small that they may be this very write's echo, it is done ever less
   * often.
   */
  void storeIdlePosition(Position reached) {
    long step = stepTo(reached);
    long quiet = time.nanos() - storedAt;
    if (step <= 0 || cutter.holdsTransactions()) {
      return;
    }
    boolean mayBeEcho = step < ECHO_BYTES;
    if (quiet > (mayBeEcho ? idleStoreAfter : FIRST_IDLE_STORE).toNanos()) {
      boolean followsClosely = quiet < 2 * idleStoreAfter.toNanos();
      idleStoreAfter =
          mayBeEcho && followsClosely
              ? Collections.min(List.of(idleStoreAfter.multipliedBy(2), RAREST_IDLE_STORE))
              : FIRST_IDLE_STORE;
      storePosition(reached);
    }
  }

  /** Only between transactions. */
  void storePosition(Position reached) {
    if (stepTo(reached) > 0) {
      cutter.advance(reached);
      cutter.flushPosition();
    }
  }

  private long stepTo(Position reached) {
    return reached.csn() - Math.max(start.csn(), trail.head().batch().position().csn());
  }

  Position durable(String capture) {
    return positionOf(trail.durable(), capture).orElse(start);
  }
}
