package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.params.ExtractParams;
import io.strait.config.params.ProcessOptions;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.memory.RowTurn;
import io.strait.node.support.run.Discard;
import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Scope;
import io.strait.node.support.run.Steering;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.membership.Epochs;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread that does a process's blocking work, from one START or failover until it is stopped or
 * meets a fault that needs an operator. Transient faults it retries, under the same epoch.
 */
final class Worker implements Run {
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(100);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(2);
  private static final Duration LAST_BATCH = Duration.ofSeconds(10);
  private static final int MOST_REMEMBERED_NOTES = 10_000;

  /** One attempt at the work. It returns when the run is stopping, or a task is done. */
  interface Work {
    void attempt(Attempt attempt) throws InterruptedException;
  }

  /**
   * What an attempt starts from.
   *
   * @param known how far the process is known to have come
   * @param channels by remote trail; they last until the worker ends
   */
  record Attempt(
      Catalog catalog,
      Group group,
      Owner owner,
      Scope scope,
      Progress known,
      Run run,
      Map<String, ReturnChannel> channels) {}

  private final String name;
  private final String entityId;
  private final long order;
  private final Progress stored;
  private final Services services;
  private final Work work;

  private final Thread thread;
  private final Gauge gauge = new Gauge();
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Set<String> noted = ConcurrentHashMap.newKeySet();
  private volatile Scope scope = new Scope();
  private volatile Runnable wake = () -> {};
  private volatile @Nullable String pausedBecause;
  private final AtomicReference<Group.@Nullable Order> latest = new AtomicReference<>();
  private volatile @Nullable Group known;
  private volatile BooleanSupplier handlesEncrypted = () -> false;
  private volatile boolean finished;
  private final Map<String, ReturnChannel> channels = new HashMap<>();
  private long epoch;
  private volatile @Nullable DiskCopy reportFile;
  private volatile @Nullable DiskCopy discardFile;
  private boolean hasOpenedFiles;

  Worker(
      String name,
      String entityId,
      ProcessState state,
      Services services,
      Work work,
      BiConsumer<Worker, @Nullable Fault> whenEnded) {
    this.name = name;
    this.entityId = entityId;
    this.order = state.order();
    this.stored = state.progress();
    this.services = services;
    gauge.tookReload(state.reloadTaken());
    this.work = work;

    thread =
        Threads.daemons(name)
            .newThread(
                () -> {
                  Fault fault = runToTheEnd();
                  channels.values().forEach(ReturnChannel::close);
                  whenEnded.accept(this, fault);
                });
  }

  void start() {
    thread.start();
  }

  long order() {
    return order;
  }

  /** Lets the batch in hand finish, unless that takes too long. */
  void stop() {
    if (!stopping()) {
      stop.countDown();
      wake.run();
      CompletableFuture.delayedExecutor(LAST_BATCH.toMillis(), TimeUnit.MILLISECONDS)
          .execute(this::kill);
    }
  }

  void kill() {
    stop.countDown();
    abort();
    thread.interrupt();
  }

  /** Takes what cannot wait from an order: new steering, or an abrupt STOP. Any may be stale. */
  void hear(Group.Order heard) {
    if (heard.number() == order) {
      latest.updateAndGet(last -> last == null || heard.isLaterThan(last) ? heard : last);
    } else if (heard.number() > order && heard.abrupt()) {
      kill();
    }
  }

  /** Whether its work came to an end by itself. */
  boolean hasFinished() {
    return finished;
  }

  void pause(@Nullable String because) {
    pausedBecause = because;
  }

  /** Returns the fault that it ended with, if any. */
  private @Nullable Fault runToTheEnd() {
    Duration backoff = Duration.ZERO;
    String lastReason = "";
    while (waitedOut(backoff)) {
      long began = System.nanoTime();
      Fault fault = attempt();
      if (fault == null || stopping()) {
        break;
      }
      if (fault.needsOperator()) {
        // An owner that wakes from a freeze writes to the report of the one that replaced it.
        String unless = fault.code() == Code.FENCED ? ", unless another node has taken over" : "";
        report("ABENDED" + unless + ". ", fault);
        return fault;
      }
      boolean ranAWhile = System.nanoTime() - began > 5 * LONGEST_BACKOFF.toNanos();
      backoff =
          ranAWhile || backoff.isZero()
              ? FIRST_BACKOFF
              : Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
      if (fault.code().retry() == Code.Retry.AFTER_BACKOFF) {
        gauge.retrying(fault.describe());
        if (ranAWhile || !fault.describe().equals(lastReason)) {
          lastReason = fault.describe();
          report("RETRYING. ", fault);
        }
      }
    }
    return null;
  }

  private void report(String state, Fault fault) {
    if (fault.code() == Code.JOURNAL_UNAVAILABLE) {
      // Only the log can have it.
      services.report(name, state + fault.describe());
    } else {
      report(state + fault.describe(), state + fault.code() + ".");
    }
  }

  /** Any line of the work can quote a row, as a database's own error does. */
  private void report(String line, String withoutValues) {
    String inClear =
        handlesEncrypted.getAsBoolean() ? withoutValues + " See VIEW REPORT " + name + "." : line;
    services.report(name, line, inClear);
    DiskCopy file = reportFile;
    if (file != null) {
      file.add(inClear);
    }
  }

  /** Only the first node to carry out a START purges them. */
  private void openFiles(Group group) {
    if (hasOpenedFiles || group.kind() == Group.Kind.MAPPING || group.kind() == Group.Kind.PLAN) {
      return;
    }
    ProcessOptions options =
        group.kind() == Group.Kind.REPLICAT
            ? services.paramsInForce(group, ReplicatParams.class).options()
            : services.paramsInForce(group, ExtractParams.class).options();
    if (options.reportFile() != null || options.discardFile() != null) {
      Remembered opened = new Remembered(services.memoryOf(group), "files opened");
      boolean isNewStart = opened.read() != order;
      reportFile = open(options.reportFile(), isNewStart);
      discardFile = open(options.discardFile(), isNewStart);
      opened.write(order);
    }
    hasOpenedFiles = true;
  }

  private @Nullable DiskCopy open(
      ProcessOptions.@Nullable OutputFile settings, boolean isNewStart) {
    if (settings == null) {
      return null;
    }
    DiskCopy file = new DiskCopy(settings, line -> services.report(name, line));
    file.begin(isNewStart);
    return file;
  }

  private boolean waitedOut(Duration backoff) {
    try {
      return !stop.await(backoff.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      return false;
    }
  }

  private @Nullable Fault attempt() {
    Scope sockets = new Scope();
    scope = sockets;
    RowTurn.workFor(this, sockets);
    try {
      Epochs epochs = new Epochs(services.journal());
      if (epoch == 0) {
        epoch = epochs.next();
      } else {
        epochs.requireMembership();
      }
      Catalog catalog = services.catalog().read();
      Group group = catalog.groups().get(name);
      if (group == null || !group.entityId().equals(entityId) || group.order().number() != order) {
        // The coordinator is about to say what holds now.
        return new Fault(Code.PLAN_OUTDATED, "There is a later order.", "");
      }
      known = group;
      handlesEncrypted = () -> TrailEncryption.covers(services, catalog, group);
      openFiles(group);
      hear(group.order());
      Progress progress = requireNonNullElse(gauge.read().progress(), stored);
      work.attempt(
          new Attempt(
              catalog,
              group,
              new Owner(services.clusterId(), name, epoch),
              sockets,
              progress,
              this,
              channels));
      finished = !stopping();
      return null;
    } catch (InterruptedException e) {
      return null;
    } catch (RuntimeException | Error e) {
      // Running out of memory too ends only this process, and frees what it held.
      return stopping() ? null : Fault.of(e);
    } finally {
      sockets.abort();
    }
  }

  @Override
  public boolean stopping() {
    return stop.getCount() == 0;
  }

  @Override
  public void onStop(Runnable action) {
    wake = action;
    if (stopping()) {
      action.run();
    }
  }

  @Override
  public void abort() {
    scope.abort();
  }

  @Override
  public Optional<String> pausedBecause() {
    return Optional.ofNullable(pausedBecause);
  }

  @Override
  public Gauge gauge() {
    return gauge;
  }

  @Override
  public Steering steering() {
    return requireNonNull(latest.get()).steering().withoutReloadsThrough(gauge.reloadTaken());
  }

  @Override
  public void discard(List<Discard> records) {
    services.discard(requireNonNull(known), records);
    DiskCopy file = discardFile;
    if (file != null && handlesEncrypted.getAsBoolean()) {
      file.add(
          Words.count(records.size(), "record")
              + " of an encrypted trail. See VIEW DISCARD "
              + name
              + ".");
    } else if (file != null) {
      records.forEach(record -> file.add(record.text()));
    }
  }

  @Override
  public void note(String line) {
    if (noted.size() > MOST_REMEMBERED_NOTES) {
      noted.clear();
    }
    if (noted.add(line)) {
      report(line, "It has added a line to its report.");
    }
  }
}
