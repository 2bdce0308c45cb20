package io.strait.node.simulation;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.support.threads.Threads;
import io.strait.persistence.time.Time;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Runs threads one at a time, on a clock of its own. A thread runs until it waits or takes a step;
 * the seed then picks the next, and the clock jumps ahead whenever none can run.
 */
final class Scheduler implements Time {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(Threads.daemons("simulated"));
  private static final long STEP_NANOS = Duration.ofMillis(1).toNanos();

  /** Only a thread that blocks without telling the scheduler makes a run take so long. */
  private static final Duration HUNG = Duration.ofMinutes(1);

  /** Threads that freeze and die together. */
  static final class Node {
    long frozenUntil;
    boolean dead;
  }

  /** Unwinds a dead node's thread. Each further step throws it again, so nothing more is done. */
  private static final class Killed extends Error {
    Killed() {
      super(null, null, false, false);
    }
  }

  private record Timer(long at, long order, Runnable action) {}

  private static final class Task {
    final Node node;
    final String name;
    final Semaphore turn = new Semaphore(0);
    BooleanSupplier ready = () -> true;
    long deadline;
    boolean inCall;
    Boolean holdsMonitor;
    Thread thread;

    Task(Node node, String name) {
      this.node = node;
      this.name = name;
    }
  }

  private final Random random;
  private final Runnable afterEachStep;
  private final double persistence;
  private final List<Task> tasks = new ArrayList<>();
  private final Queue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::at).thenComparingLong(Timer::order));
  private final Semaphore ended = new Semaphore(0);
  private Task current;
  private long now;
  private long timersSet;
  private boolean finished;
  private Throwable failure;

  Scheduler(Random random, Runnable afterEachStep) {
    this.random = random;
    this.afterEachStep = afterEachStep;
    persistence = 1 - 0.4 * Math.pow(random.nextDouble(), 3);
  }

  /** Returns when it has been finished and every thread has ended, with what failed first. */
  Optional<Throwable> run() throws InterruptedException {
    handOver();
    return ended.tryAcquire(HUNG.toSeconds(), TimeUnit.SECONDS)
        ? Optional.ofNullable(failure)
        : Optional.of(hung());
  }

  void finish() {
    finished = true;
    tasks.forEach(task -> task.node.dead = true);
  }

  /** The action must not wait. */
  void after(Duration delay, Runnable action) {
    timers.add(new Timer(now + delay.toNanos(), timersSet++, action));
  }

  Future<?> start(Node node, String name, Runnable work) {
    Task task = new Task(node, name);
    CompletableFuture<Void> done = new CompletableFuture<>();
    tasks.add(task);
    THREADS.execute(
        () -> {
          task.turn.acquireUninterruptibly();
          task.thread = Thread.currentThread();
          failOn(work);
          done.complete(null);
          tasks.remove(task);
          handOver();
        });
    return done;
  }

  Node currentNode() {
    return current.node;
  }

  String currentName() {
    return current.name;
  }

  @Override
  public long nanos() {
    return now;
  }

  @Override
  public boolean await(Future<?> result, Duration longest) {
    return pause(result::isDone, longest, false);
  }

  /** A call to a database, which may be made from within {@code synchronized}. */
  boolean awaitInCall(BooleanSupplier ready, Duration longest) {
    return pause(ready, longest, true);
  }

  private boolean pause(BooleanSupplier ready, Duration longest, boolean inCall) {
    Task task = current;
    if (!task.node.dead) {
      task.ready = ready;
      task.deadline = now + longest.toNanos();
      task.inCall = inCall;
      task.holdsMonitor = null;
      handOver();
      task.turn.acquireUninterruptibly();
      task.inCall = false;
    }
    if (task.node.dead) {
      throw new Killed();
    }
    return ready.getAsBoolean();
  }

  private void handOver() {
    Task next = null;
    while (next == null && !(finished && tasks.isEmpty())) {
      now += STEP_NANOS;
      if (!finished) {
        failOn(this::runTimers);
      }
      next = pick();
    }
    current = next;
    (next == null ? ended : next.turn).release();
  }

  private void runTimers() {
    afterEachStep.run();
    while (!finished && !timers.isEmpty() && timers.element().at() <= now) {
      timers.remove().action().run();
      afterEachStep.run();
    }
  }

  /** Returns null if none can run yet, and then moves the clock on. */
  private Task pick() {
    if (tasks.contains(current) && isReady(current) && random.nextDouble() < persistence) {
      return current;
    }
    List<Task> ready = new ArrayList<>(tasks);
    ready.removeIf(task -> !isReady(task));
    while (!ready.isEmpty()) {
      Task task = ready.remove(random.nextInt(ready.size()));
      if (task == current || !mayBlockOnMonitor(task)) {
        return task;
      }
    }
    long next = timers.isEmpty() ? now : timers.element().at();
    for (Task task : tasks) {
      long wakes = task.node.frozenUntil > now ? task.node.frozenUntil : task.deadline;
      next = wakes > now ? Math.min(next, wakes) : next;
    }
    now = Math.max(now, next);
    return null;
  }

  private boolean isReady(Task task) {
    return task.node.dead
        || (task.node.frozenUntil <= now && (task.deadline <= now || task.ready.getAsBoolean()));
  }

  /** The JVM would block it unseen, so it waits until its node's other threads hold none. */
  private boolean mayBlockOnMonitor(Task task) {
    for (Task other : tasks) {
      if (other != task && other.node == task.node && other.inCall) {
        if (other.holdsMonitor == null) {
          long[] id = {other.thread.getId()};
          other.holdsMonitor =
              ManagementFactory.getThreadMXBean()
                      .getThreadInfo(id, true, false)[0]
                      .getLockedMonitors()
                      .length
                  > 0;
        }
        if (other.holdsMonitor) {
          return true;
        }
      }
    }
    return false;
  }

  private void failOn(Runnable work) {
    try {
      work.run();
    } catch (Killed expected) {
      // Its node has died.
    } catch (RuntimeException | Error e) {
      failure = requireNonNullElse(failure, e);
      finish();
    }
  }

  private Throwable hung() {
    Throwable stuck =
        new IllegalStateException(current.name + " blocks or spins outside the scheduler");
    stuck.setStackTrace(current.thread.getStackTrace());
    return stuck;
  }
}
