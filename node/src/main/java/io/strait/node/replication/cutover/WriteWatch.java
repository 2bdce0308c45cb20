package io.strait.node.replication.cutover;

import io.strait.config.InputException;
import io.strait.node.replication.transform.Entries;
import io.strait.node.replication.verify.Replication;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.TrailBreak;
import io.strait.persistence.trail.TrailReader;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows a replicat's trail for changes to its tables that are committed from now on. It reads all
 * along, since the trail is purged during a long comparison.
 */
public final class WriteWatch implements AutoCloseable {
  private static final Duration LONGEST_READ = Duration.ofMinutes(1);

  private final Replication replication;
  private final TrailReader reader;
  private final Thread thread;
  private final Function<TableName, InputException> refusal;
  private volatile long readThrough;
  private volatile @Nullable RuntimeException objection;

  WriteWatch(Replication replication) {
    this(
        replication,
        replication.lastEvent() + 1,
        barrier(replication),
        table -> refusal(table + " was changed during the cutover"));
  }

  private WriteWatch(
      Replication replication,
      long firstEvent,
      long since,
      Function<TableName, InputException> refusal) {
    this.replication = replication;
    this.refusal = refusal;
    readThrough = firstEvent - 1;
    reader = replication.openTrail();
    reader.seek(firstEvent);
    thread = Threads.start("cutover-watch", () -> follow(since));
  }

  private static long barrier(Replication replication) {
    try (SourceView source = replication.openSource()) {
      return source.barrier(replication.capture());
    }
  }

  /** Fails if the trail holds a change that the replicat, which a cutover has stopped, lacks. */
  public static void refuseUnapplied(Replication replication, long appliedCsn)
      throws InterruptedException {
    try (WriteWatch watch =
        new WriteWatch(
            replication,
            replication.appliedEvent(),
            appliedCsn + 1,
            table ->
                new InputException(
                    "the source has been written since the earlier cutover, and the target lacks a change to "
                        + table
                        + "; stop the application, START the processes, and give CUTOVER again"))) {
      watch.readToEnd();
    }
  }

  static InputException refusal(String what) {
    return new InputException(
        "the source is still being written: "
            + what
            + "; stop the application, then give CUTOVER again");
  }

  /** Fails if a change has been seen. */
  void check() {
    RuntimeException found = objection;
    if (found != null) {
      throw found;
    }
  }

  /** Fails as soon as one is seen within this time. */
  void listen(Duration time) throws InterruptedException {
    Waiting.until(time, () -> objection != null);
    check();
  }

  /** Fails if any has been committed up to this call. */
  void confirm() throws InterruptedException {
    replication.catchUp();
    readToEnd();
  }

  private void readToEnd() throws InterruptedException {
    long last = replication.lastEvent();
    if (!Waiting.until(LONGEST_READ, () -> objection != null || readThrough >= last)) {
      throw new Fault(
          Code.JOURNAL_UNAVAILABLE, "The trail could not be read in time.", "Try again.");
    }
    check();
  }

  private void follow(long since) {
    EntryReader decoder = new EntryReader();
    boolean isNew = false;
    try (reader) {
      while (!Thread.currentThread().isInterrupted()) {
        TrailEvent event = reader.next(Duration.ofSeconds(1));
        if (event == null) {
          continue;
        }
        for (Entry entry : decoder.read(event.batch())) {
          isNew = entry instanceof Entry.Begin begin ? begin.csn() >= since : isNew;
          for (TableDefinition table : Entries.tablesOf(entry)) {
            if (isNew && replication.map().maps(table.lineage())) {
              throw refusal.apply(table.name());
            }
          }
        }
        readThrough = event.number();
      }
    } catch (TrailBreak broken) {
      objection = new Fault(Code.PLAN_OUTDATED, "The trail could not be followed.", "Try again.");
    } catch (RuntimeException e) {
      objection = e;
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
