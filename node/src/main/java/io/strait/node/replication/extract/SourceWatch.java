package io.strait.node.replication.extract;

import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Run;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lets new tables join a capture, on a thread of its own since that can mean waiting for locks. */
final class SourceWatch implements AutoCloseable {
  private static final Duration EVERY = Duration.ofSeconds(5);

  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable RuntimeException failure;

  SourceWatch(SourceDatabase database, CaptureLoop.Task task, Selection selection, Run run) {
    var unused = run.fork("watch", () -> watch(database, task, selection, run));
  }

  void throwIfFailed() {
    RuntimeException failed = failure;
    if (failed != null) {
      throw failed;
    }
  }

  private void watch(SourceDatabase database, CaptureLoop.Task task, Selection selection, Run run) {
    try {
      while (!run.time().await(closed, EVERY)) {
        database.align(task.capture(), selection, run::note);
      }
    } catch (RuntimeException e) {
      failure = e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed.complete(null);
  }
}
