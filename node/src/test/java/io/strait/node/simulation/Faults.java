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
  private boolean ceased;

  Faults(Scheduler scheduler, Random random) {
    this.scheduler = scheduler;
    this.random = random;
    rate = 0.04 * random.nextDouble();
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

  /** Other threads may run here, and this one may die, freeze, or lose its connection. */
  void step(String what, Supplier<RuntimeException> disconnection) {
    Scheduler.Node node = scheduler.currentNode();
    // Polls are many and all alike.
    boolean strikes = !node.dead && strikes(what.equals("poll") ? rate / 4 : rate);
    boolean disconnects = strikes && random.nextInt(4) == 0;
    if (strikes && !disconnects) {
      processes.stream()
          .filter(process -> process.runsOn(node))
          .forEach(process -> strike(process, scheduler.currentName()));
    }
    scheduler.awaitInCall(() -> true, Duration.ZERO);
    steps.add(new Step(scheduler.nanos(), scheduler.currentName(), what));
    if (disconnects) {
      count(what.equals("committed") ? "lost answers to a commit" : "lost connections");
      throw disconnection.get();
    }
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
    // Some outlast the longest that a process waits for another.
    Duration freeze = Duration.ofMillis(random.nextInt(random.nextInt(20) == 0 ? 70_000 : 1_000));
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
