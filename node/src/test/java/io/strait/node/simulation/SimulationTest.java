package io.strait.node.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.store.CaptureStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
  private static final int SEEDS = 2_000;

  private static Journal journal;
  private static CaptureStore memory;

  @BeforeAll
  static void openJournal(@TempDir Path folder) throws SQLException {
    journal = Journal.open(new SqliteJournal(folder.resolve("journal.db")));
    memory = new CaptureStore(journal, "simulated");
  }

  @AfterAll
  static void closeJournal() {
    journal.close();
  }

  /** {@code scripts/simulate} sets the properties. */
  @Test
  void theInvariantsHoldThroughEveryFault() throws InterruptedException {
    Long crashes = Long.getLong("strait.simulation.crashes");
    long first = Long.getLong("strait.simulation.seed", 0);
    Map<String, Long> counts = new TreeMap<>();
    long seed = first;
    do {
      Simulation simulation = new Simulation(seed++, memory);
      try {
        simulation.run();
      } finally {
        if (crashes != null && crashes == 0) {
          simulation.faults.lastSteps(Integer.MAX_VALUE).forEach(System.out::println);
        }
      }
      simulation.faults.counts().forEach((what, count) -> counts.merge(what, count, Long::sum));
    } while (crashes == null ? seed < first + SEEDS : counts.getOrDefault("crashes", 0L) < crashes);
    System.out.printf("Seeds %d to %d passed, with:%n", first, seed - 1);
    counts.forEach((what, count) -> System.out.printf("%9d %s%n", count, what));
    if (crashes == null) {
      assertThat(counts.keySet())
          .contains(
              "crashes of an extract",
              "crashes of a pump",
              "crashes of a replicat",
              "crashes of an initial load",
              "crashes of a reload",
              "lost answers to a commit",
              "runs that end with a stop after a restore");
      assertThat(counts.get("runs that end with an equal target")).isGreaterThan(SEEDS * 3L / 4);
    }
  }

  @Test
  void aSeedRepeatsItsRunStepForStep() throws InterruptedException {
    for (long seed = 0; seed < 30; seed++) {
      assertThat(stepsOf(seed)).as("seed %d", seed).isEqualTo(stepsOf(seed));
    }
  }

  @Test
  void withoutTheClaimAReplacedOwnerAppliesChangesTwice() throws InterruptedException {
    assertSomeSeedViolates(Invariant.EACH_CHANGE_ONCE, each -> each.target.ignoreClaims());
  }

  @Test
  void withoutStampsARestoredTrailIsReadAsIfNothingHadHappened() throws InterruptedException {
    assertSomeSeedViolates(Invariant.ONLY_COMMITTED_STATES, each -> each.trails.dropStamps());
  }

  @Test
  void withoutOwnershipAnotherReplicatsRowsAreDeleted() throws InterruptedException {
    assertSomeSeedViolates(Invariant.OTHER_WRITERS_ROWS_STAY, Simulation::forgetOtherWriters);
  }

  private static List<String> stepsOf(long seed) throws InterruptedException {
    Simulation simulation = new Simulation(seed, memory);
    simulation.run();
    return simulation.faults.lastSteps(Integer.MAX_VALUE);
  }

  /** Among the seeds that pass when nothing is taken out. */
  private static void assertSomeSeedViolates(Invariant invariant, Consumer<Simulation> sabotage)
      throws InterruptedException {
    for (long seed = 0; seed < SEEDS; seed++) {
      Simulation simulation = new Simulation(seed, memory);
      sabotage.accept(simulation);
      try {
        simulation.run();
      } catch (AssertionError failure) {
        if (failure.getCause() instanceof Invariant.Violation violation
            && violation.invariant == invariant) {
          assertThat(failure).hasMessageContainingAll("Seed " + seed, "Its last steps");
          return;
        }
      }
    }
    throw new AssertionError("no seed violates " + invariant);
  }
}
