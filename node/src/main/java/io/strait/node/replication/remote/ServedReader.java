package io.strait.node.replication.remote;

import io.strait.node.replication.load.Throttle;
import io.strait.node.replication.verify.ComparingReader;
import io.strait.node.replication.verify.Comparison;
import io.strait.node.replication.verify.Ranges;
import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.event.Batch;
import io.strait.persistence.format.EntryWriter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A reader of a snapshot, whose rows another site fetches a batch at a time. */
final class ServedReader implements AutoCloseable {
  private static final int LARGE_BATCH = 8 << 20;
  private static final long LOOK_EVERY_MILLIS = 200;
  private static final Batch END = Batch.empty(Batch.Kind.WHOLE, "", Position.NONE);

  private final SentSnapshot snapshot;
  private final ComparingReader rows;
  private final Throttle throttle;
  private final Runnable adoptThread;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Threads.daemons("send-rows"));

  /** Each gives a batch or throws. An empty one only keeps the reading thread waiting. */
  private final SynchronousQueue<Supplier<Optional<Batch>>> batches = new SynchronousQueue<>();

  private long sent;

  /** The reading whose end has yet to be fetched. */
  private @Nullable Future<?> unfinished;

  /** {@code adoptThread} is run on the thread that reads. */
  ServedReader(SentSnapshot snapshot, long rowsPerSecond, Runnable adoptThread) {
    this.snapshot = snapshot;
    this.adoptThread = adoptThread;
    rows = snapshot.openReader();
    throttle = new Throttle(rowsPerSecond);
  }

  static boolean isLarge(Batch batch) {
    return batch.rawLength() > LARGE_BATCH;
  }

  ComparingReader rows() {
    return rows;
  }

  Batch read(long sourceId) throws InterruptedException {
    return start(sourceId, (table, chunks) -> rows.read(table, "", throttle.before(chunks)));
  }

  Batch readWithin(long sourceId, Comparison comparison, Ranges.Scope scope)
      throws InterruptedException {
    return start(sourceId, (table, chunks) -> rows.readWithin(table, comparison, scope, chunks));
  }

  /** The count makes sure that no batch is lost or doubled, whatever became of the link. */
  synchronized Batch readOn(long batchesSoFar) throws InterruptedException {
    Future<?> reading = unfinished;
    if (reading == null || batchesSoFar != sent++) {
      throw Answerer.lost();
    }
    Optional<Batch> next = Optional.empty();
    try {
      while (next.isEmpty()) {
        Supplier<Optional<Batch>> offered = batches.poll(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
        if (offered != null) {
          next = offered.get();
        } else if (reading.isDone()) {
          throw Answerer.lost(); // as when it had to give up its turn for memory
        }
      }
    } catch (Fault failure) {
      unfinished = null;
      throw failure;
    }
    if (next.get().rawLength() == 0) {
      unfinished = null;
    }
    return next.get();
  }

  private synchronized Batch start(
      long sourceId, BiConsumer<Snapshot.Table, Consumer<List<Row>>> reading)
      throws InterruptedException {
    Snapshot.Table table =
        snapshot.table(sourceId).orElseThrow(() -> Disclosure.refusal("that table"));
    if (unfinished != null) {
      throw Answerer.lost(); // the rows that are waiting are another reading's
    }
    sent = 0;
    unfinished = thread.submit(() -> produce(table, reading));
    return readOn(0);
  }

  private void produce(
      Snapshot.Table table, BiConsumer<Snapshot.Table, Consumer<List<Row>>> reading) {
    adoptThread.run();
    EntryWriter writer = new EntryWriter();
    try {
      try {
        reading.accept(table, chunk -> send(table.definition(), chunk, writer));
        offer(() -> Optional.of(END));
      } catch (RuntimeException | OutOfMemoryError failure) {
        offer(
            () -> {
              throw Fault.of(failure);
            });
      }
    } catch (CancellationException closed) {
      // Nobody waits for the rest.
    }
  }

  private void send(TableDefinition table, List<Row> chunk, EntryWriter writer) {
    chunk.forEach(row -> writer.add(new Entry.RowChange(table, Entry.Operation.INSERT, null, row)));
    Batch batch = writer.take(Batch.Kind.WHOLE, "", Position.NONE);
    if (batch.rawLength() > 0) {
      offer(() -> Optional.of(batch));
    }
    if (isLarge(batch)) {
      offer(Optional::empty); // its turn for memory lasts until it has arrived
    }
  }

  private void offer(Supplier<Optional<Batch>> next) {
    try {
      batches.put(next);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    rows.close();
  }
}
