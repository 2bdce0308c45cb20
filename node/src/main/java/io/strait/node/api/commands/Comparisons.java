package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.api.Verification;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The comparisons that run on this node. One that its client has stopped following is ended. */
final class Comparisons {
  private static final Duration ANSWER_WITHIN = Duration.ofSeconds(2);
  private static final Duration ABANDONED_AFTER = Duration.ofSeconds(20);

  /** Each holds up to some 150 MiB of rows. */
  private static final int MOST_AT_ONCE = 2;

  interface Work {
    Verification run(Scope scope, Consumer<String> progress) throws InterruptedException;
  }

  private static final class Job {
    final CompletableFuture<Verification> result = new CompletableFuture<>();
    final Scope scope = new Scope();
    volatile String progress = "Waiting for other comparisons to end.";
    volatile long followedAt = System.nanoTime();
  }

  private final Map<String, Job> jobs = new ConcurrentHashMap<>();
  private final Semaphore turns = new Semaphore(MOST_AT_ONCE, true);

  Reply start(Work work) throws InterruptedException {
    String id = UUID.randomUUID().toString().replace("-", "");
    Job job = new Job();
    jobs.put(id, job);
    Thread thread = Threads.start("verify", () -> run(work, job));
    watch(id, job, thread);
    return follow(id);
  }

  Reply follow(String id) throws InterruptedException {
    Job job = jobs.get(id);
    if (job == null) {
      throw new InputException(
          "the comparison is no longer known, as when its node has gone; give the command again");
    }
    job.followedAt = System.nanoTime();
    try {
      return job.result.get(ANSWER_WITHIN.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException stillRunning) {
      return new Verification(id, job.progress, false, List.of(), null);
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof InputException refused
          ? refused
          : Fault.of(requireNonNull(failed.getCause()));
    }
  }

  private void run(Work work, Job job) {
    try {
      turns.acquire();
      try {
        job.result.complete(work.run(job.scope, line -> job.progress = line));
      } finally {
        turns.release();
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      job.result.completeExceptionally(e);
    } finally {
      job.scope.abort();
    }
  }

  private void watch(String id, Job job, Thread thread) {
    CompletableFuture.delayedExecutor(ABANDONED_AFTER.toSeconds(), TimeUnit.SECONDS)
        .execute(
            () -> {
              if (System.nanoTime() - job.followedAt < ABANDONED_AFTER.toNanos()) {
                watch(id, job, thread);
              } else {
                jobs.remove(id);
                job.scope.abort();
                thread.interrupt();
              }
            });
  }
}
