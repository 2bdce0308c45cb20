package io.strait.node.replication.extract;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source's sequences for its extract, since no log has their values.
 *
 * <p>Invariant: a transaction that may have drawn a number ends only after a reading that began
 * after its commit. So no trail has a row with a number that its sequences have not passed. One
 * reading covers all that has committed by then, so a backlog takes few.
 */
final class SequenceWatch implements AutoCloseable {
  private static final Duration LIST_EVERY = Duration.ofSeconds(10);

  /** Under load, readings take no more than this part of the time, unless they are slow. */
  private static final int ONE_PART_IN = 5;

  private static final Duration LONGEST_PAUSE = Duration.ofMillis(25);

  private final SequenceReader reader;
  private final List<Upstream.Stage> stages;
  private final Run run;

  /** Null where no column is hidden. */
  private final @Nullable PrematureNames premature;

  private final Map<TableName, SequenceValue> values = new LinkedHashMap<>();

  private List<SequenceReader.Listed> followed = List.of();

  private long listedAt;
  private long listedThrough;
  private boolean passedListing;
  private long readThrough;
  private long mayReadAt;
  private long quickestReading = Long.MAX_VALUE / 2;

  // Of the open transaction.
  private long csn;

  private boolean mayHaveDrawn;
  private boolean mayHaveAltered;
  private boolean wantsAll;

  private SequenceWatch(SequenceReader reader, List<Upstream.Stage> stages, Run run) {
    this.reader = reader;
    this.stages = stages;
    this.run = run;
    mayReadAt = run.time().nanos();
    premature =
        stages.stream().anyMatch(Upstream.Stage::hidesColumns) ? new PrematureNames() : null;
  }

  /** Null if the extract follows no sequence. */
  static @Nullable SequenceWatch of(SourceDatabase database, CaptureLoop.Task task, Run run) {
    List<Upstream.Stage> stages =
        task.params().outputs().stream()
            .filter(output -> !output.sequences().isEmpty())
            .map(output -> new Upstream.Stage(task.params(), output))
            .toList();
    return stages.isEmpty()
        ? null
        : database
            .openSequences(task.capture())
            .map(reader -> new SequenceWatch(reader, stages, run))
            .orElse(null);
  }

  /** To be given every entry but a Commit. */
  void see(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      if (premature != null) {
        premature.meet(change.table());
      }
      // A trigger or the application can draw for any table from any sequence.
      mayHaveDrawn = !followed.isEmpty();
    } else if (entry instanceof Entry.Begin begin) {
      csn = begin.csn();

      mayHaveDrawn = false;
      mayHaveAltered = false;
      wantsAll = false;
    } else {
      mayHaveAltered = true;
      wantsAll |= entry instanceof Entry.Barrier;
    }
  }

  /**
   * The values that the open transaction is to end with: those that have changed, or all of them at
   * a barrier, for a reader that has begun since. {@code beforeWaiting} is run if it has to ask.
   */
  Optional<Entry.Sequences> atCommit(Runnable beforeWaiting) {
    List<SequenceValue> changed = List.of();
    if (premature != null && csn >= listedThrough && !passedListing) {
      premature.pass(followed);
      passedListing = true;
    }
    if (csn >= listedThrough
        && (mayHaveAltered
            || listedThrough == 0
            || run.time().nanos() - listedAt > LIST_EVERY.toNanos())) {
      list();
      changed = read(true);
      listedThrough = readThrough;
      passedListing = false;
    } else if (csn >= readThrough && mayHaveDrawn) {
      beforeWaiting.run();
      LockSupport.parkNanos(mayReadAt - run.time().nanos());
      changed = read(false);
    }
    List<SequenceValue> due = wantsAll ? List.copyOf(values.values()) : changed;
    List<SequenceValue> told = premature == null ? due : premature.release(due);
    return told.isEmpty() ? Optional.empty() : Optional.of(new Entry.Sequences(told));
  }

  private void list() {
    List<SequenceReader.Listed> wanted =
        reader
            .list(
                schema ->
                    stages.stream()
                        .flatMap(stage -> stage.output().sequences().stream())
                        .anyMatch(pattern -> pattern.schema().matches(schema)))
            .stream()
            .filter(
                sequence ->
                    stages.stream()
                        .anyMatch(stage -> stage.pass(sequence.at(0, false)).isPresent()))
            .toList();
    followed = wanted.stream().filter(SequenceReader.Listed::readable).toList();
    if (followed.size() < wanted.size()) {
      run.note(
          "The login cannot read "
              + Words.some(
                  wanted.stream()
                      .filter(each -> !each.readable())
                      .map(SequenceReader.Listed::name)
                      .toList(),
                  "sequence")
              + ", so the target's do not keep up. GRANT SELECT on them.");
    }

    values.keySet().retainAll(followed.stream().map(SequenceReader.Listed::name).collect(toSet()));
    listedAt = run.time().nanos();
  }

  private List<SequenceValue> read(boolean thorough) {
    long began = run.time().nanos();
    SequenceReader.Reading reading = reader.read(followed, thorough);
    long now = run.time().nanos();
    // One reading that was held up must not hold up the next. The mark drifts up, to follow the
    // source.
    quickestReading = Math.min(now - began, quickestReading + quickestReading / 16 + 1);
    mayReadAt = now + Math.min(LONGEST_PAUSE.toNanos(), quickestReading * (ONE_PART_IN - 1));
    readThrough = reading.csn();
    List<SequenceValue> changed = new ArrayList<>();
    for (SequenceValue value : reading.values()) {
      SequenceValue earlier = values.get(value.name());
      SequenceValue next = earlier == null ? value : value.after(earlier.number());
      values.put(value.name(), next);
      if (!value.standsLike(earlier)) {
        changed.add(next);
      }
    }
    return changed;
  }

  @Override
  public void close() {
    reader.close();
  }
}
