package io.strait.node.simulation;

import io.strait.node.connector.memory.Link;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Decides at each step whether something goes wrong there, and keeps the list of steps. */
final class Faults implements Link {
  private record Step(long nanos, String who, String what) {}

  private final Scheduler scheduler;
  private final Random random;
  private final List<Step> steps = new ArrayList<>();
  private final List<SimulatedProcess> processes = new ArrayList<>();
  private final Map<String, Long> counts = new TreeMap<>();
  private final double rate;
  private final int slowestSnapshotMillis;
  private boolean ceased;

  Faults(Scheduler scheduler, Random random) {
    this.scheduler = scheduler;
    this.random = random;
    rate = 0.04 * random.nextDouble();
    slowestSnapshotMillis = 1 << random.nextInt(8);
  }

  void aimAt(SimulatedProcess process) {
    processes.add(process);
  }

  void cease() {
    ceased = true;
  }

  @Override
  public void pass(String message) {
    step(message, () -> new Fault(Code.DATABASE_UNAVAILABLE, "The connection was lost.", ""));
  }

  @Override
  public boolean await(BooleanSupplier ready, Duration longest) {
    return scheduler.awaitInCall(ready, longest);
  }

  /** Other threads may run here, and this one may die, freeze, stall or lose its connection. */
  void step(String what, Supplier<RuntimeException> disconnection) {
    Scheduler.Node node = scheduler.currentNode();
    double chance = what.equals("poll") ? rate / 4 : rate; // polls are many and all alike
    Duration duration = duration(what);
    if (strikes(chance * 0.7)) {
      processes.stream()
          .filter(process -> process.runsOn(node))
          .forEach(process -> strike(process, scheduler.currentName()));
    } else if (strikes(chance * 0.1)) {
      count("stalled calls");
      duration = stall();
    }
    scheduler.awaitInCall(() -> false, duration);
    steps.add(new Step(scheduler.nanos(), scheduler.currentName(), what));
    if (strikes(chance * 0.2)) {
      count(what.equals("committed") ? "lost answers to a commit" : "lost connections");
      throw disconnection.get();
    }
  }

  /**
   * It outlasts a reload's wait for its replicat, or a replicat's for the rest of a transaction.
   */
  private Duration stall() {
    return Duration.ofSeconds(random.nextInt(3) == 0 ? 40 : 4);
  }

  /** A slow snapshot lets changes and faults meet a load that is under way. */
  private Duration duration(String call) {
    return Duration.ofMillis(call.contains("snapshot") ? random.nextInt(slowestSnapshotMillis) : 0);
  }

  boolean loses(String what) {
    boolean lost = strikes(rate / 4);
    if (lost) {
      record("lost " + what);
      count("lost trail writes or their answers");
    }
    return lost;
  }

  /** Wherever its threads are, as in a wait. */
  void strikeAny() {
    SimulatedProcess process = processes.get(random.nextInt(processes.size()));
    if (process.isUp()) {
      strike(process, "");
    }
  }

  private void strike(SimulatedProcess process, String thread) {
    Duration takeover = Duration.ofMillis(random.nextInt(300));
    Duration freeze = random.nextInt(10) == 0 ? stall() : Duration.ofMillis(random.nextInt(1_000));
    record("a fault strikes " + process.name);
    switch (random.nextInt(8)) {
      case 0, 1, 2, 3 -> {
        count("crashes");
        count("crashes of " + (thread.endsWith("reload") ? "a reload" : process.activity()));
        process.crash(takeover);
      }
      case 4, 5 -> {
        count("freezes with a takeover");
        process.freeze(freeze);
        process.replace(takeover, freeze.plusSeconds(1));
      }
      case 6 -> {
        count("freezes");
        process.freeze(freeze);
      }
      default -> {
        count("restarts by STOP and START");
        process.restart();
      }
    }
  }

  private boolean strikes(double chance) {
    return !ceased && random.nextDouble() < chance;
  }

  void record(String what) {
    steps.add(new Step(scheduler.nanos(), "", what));
  }

  void count(String what) {
    record("(" + what + ")");
    counts.merge(what, 1L, Long::sum);
  }

  Map<String, Long> counts() {
    return counts;
  }

  List<String> lastSteps(int most) {
    return steps.stream()
        .skip(Math.max(0, steps.size() - most))
        .map(step -> "%8d ms %-22s %s".formatted(step.nanos() / 1_000_000, step.who(), step.what()))
        .toList();
  }
}
