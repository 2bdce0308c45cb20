package io.strait.node.simulation;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Discard;
import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Scope;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.TableName;
import io.strait.persistence.time.Time;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Stands for the cluster around one process: it gives each owner an epoch, and retries faults. */
final class SimulatedProcess {
  private static final Duration BACKOFF = Duration.ofMillis(100);

  interface Work {
    void attempt(Access access, Progress known, Run run) throws InterruptedException;
  }

  final String name;

  /** How far the journal database knows it to have come. */
  Progress known = Progress.NONE;

  private final String kind;
  private final Scheduler scheduler;
  private final Random random;
  private final Faults faults;
  private final int batchBytes;
  private final Work work;
  private final List<Steering.Reload> reloads = new ArrayList<>();
  private long reloadTaken;
  private long epoch;
  private Incarnation owner;
  private Fault abend;

  SimulatedProcess(String kind, String name, Simulation world, Work work) {
    this.kind = kind;
    this.name = name;
    scheduler = world.scheduler;
    random = world.random;
    faults = world.faults;
    batchBytes = world.batchBytes;
    this.work = work;
    faults.aimAt(this);
  }

  void start() {
    owner = new Incarnation();
    var unused = scheduler.start(owner.node, owner.label, owner::retry);
  }

  boolean isUp() {
    return owner != null && !owner.stopping();
  }

  boolean runsOn(Scheduler.Node node) {
    return isUp() && owner.node == node;
  }

  String activity() {
    return is(Phase.LOADING) && progress().event() == 0 ? "an initial load" : kind;
  }

  Progress progress() {
    return owner == null ? known : requireNonNullElse(owner.gauge.read().progress(), known);
  }

  boolean is(Phase phase) {
    return isUp() && owner.gauge.read().phase() == phase;
  }

  Optional<Fault> abend() {
    return Optional.ofNullable(abend);
  }

  void crash(Duration takeover) {
    replace(takeover, Duration.ZERO);
  }

  void freeze(Duration length) {
    owner.node.frozenUntil = scheduler.nanos() + length.toNanos();
  }

  /** The old owner is told nothing, and works on until its node dies. */
  void replace(Duration takeover, Duration lifeLeft) {
    Incarnation old = owner;
    owner = null;
    old.node.dead = lifeLeft.isZero();
    scheduler.after(lifeLeft, () -> old.node.dead = true);
    scheduler.after(takeover, this::start);
  }

  void restart() {
    owner.stopping = true;
    owner.wake.run();
  }

  void requestReload(TableName table) {
    reloads.add(new Steering.Reload(reloads.size() + 1, table.toString()));
  }

  boolean hasTakenEveryReload() {
    return reloadTaken == reloads.size();
  }

  /** As its actor does from time to time. */
  void storeProgress() {
    if (owner != null) {
      known = progress();
      reloadTaken = Math.max(reloadTaken, owner.gauge.reloadTaken());
    }
  }

  private final class Incarnation implements Run {
    final Scheduler.Node node = new Scheduler.Node();
    final Gauge gauge = new Gauge();
    final Owner identity = new Owner("simulated", name, ++epoch);
    final String label = name + "#" + epoch;
    final Progress stored = known;

    /** A later owner cannot end the sessions of another login, so only a fence stops those. */
    final Endpoint login = new Endpoint("memory:", random.nextBoolean() ? "one" : "other", null);

    Scope scope = new Scope();
    Runnable wake = () -> {};
    boolean stopping;

    void retry() {
      gauge.tookReload(reloadTaken);
      for (Fault fault = attempt(); !stopping; fault = attempt()) {
        faults.record(label + " meets " + fault.describe());
        if (owner != this) {
          return; // a node checks its membership before each attempt
        } else if (fault.needsOperator()) {
          abend = fault;
          owner = null;
          return;
        }
        gauge.retrying(fault.describe());
        scheduler.await(new CompletableFuture<Void>(), BACKOFF);
      }
      storeProgress();
      start();
    }

    private Fault attempt() {
      scope = new Scope();
      try {
        work.attempt(
            new Access(login, identity, scope),
            requireNonNullElse(gauge.read().progress(), stored),
            this);
        return new Fault(Code.INTERNAL_ERROR, "Its work has ended.", "");
      } catch (InterruptedException | RuntimeException e) {
        return Fault.of(e);
      } finally {
        scope.abort();
      }
    }

    @Override
    public boolean stopping() {
      return stopping;
    }

    @Override
    public void onStop(Runnable action) {
      wake = action;
      if (stopping) {
        action.run();
      }
    }

    @Override
    public void abort() {
      scope.abort();
    }

    @Override
    public Optional<String> pausedBecause() {
      return Optional.empty();
    }

    @Override
    public Gauge gauge() {
      return gauge;
    }

    @Override
    public void note(String line) {
      faults.record(label + " notes: " + line);
    }

    @Override
    public Steering steering() {
      return Steering.NONE.with(List.copyOf(reloads)).withoutReloadsThrough(gauge.reloadTaken());
    }

    @Override
    public void discard(List<Discard> records) {
      throw new AssertionError(label + " discards " + records);
    }

    @Override
    public Time time() {
      return scheduler;
    }

    @Override
    public Future<?> fork(String job, Runnable helper) {
      return scheduler.start(node, label + "-" + job, helper);
    }

    @Override
    public int batchBytes() {
      return batchBytes;
    }
  }
}
