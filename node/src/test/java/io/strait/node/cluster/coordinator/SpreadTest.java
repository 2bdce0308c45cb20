package io.strait.node.cluster.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.cluster.coordinator.ProcessBalancer.Activity;
import io.strait.node.cluster.coordinator.ProcessBalancer.Fitness;
import io.strait.node.cluster.coordinator.ProcessBalancer.Host;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SpreadTest {
  @Property(seed = "9", tries = 300)
  void movesComeToAnEndWithDrainedNodesEmptyAndTheOthersEven(@ForAll long seed) {
    Random random = new Random(seed);
    List<Host<Integer>> hosts = new ArrayList<>();
    for (int node = 0, nodes = 1 + random.nextInt(5); node < nodes; node++) {
      hosts.add(
          new Host<>(
              node,
              node > 0 && random.nextInt(4) == 0 ? Fitness.DRAINED : Fitness.FIT,
              new ArrayList<>()));
    }
    Set<String> running = new HashSet<>();
    int processes = random.nextInt(20);
    for (int n = 0; n < processes; n++) {
      hosts.get(random.nextInt(1 + random.nextInt(hosts.size()))).processes().add("p" + n);
      if (random.nextInt(4) > 0) {
        running.add("p" + n);
      }
    }
    Activity activity = new Activity(running, Set.of());

    int moves = 0;
    for (Set<String> moving = ProcessBalancer.toMove(hosts, activity);
        !moving.isEmpty();
        moving = ProcessBalancer.toMove(hosts, activity)) {
      for (String process : moving) {
        hosts.forEach(host -> host.processes().remove(process));
        ProcessBalancer.emptiest(hosts, activity).processes().add(process);
        assertThat(++moves).isLessThanOrEqualTo(processes);
      }
    }

    assertThat(hosts)
        .filteredOn(host -> host.fitness() == Fitness.DRAINED)
        .allMatch(host -> host.processes().isEmpty());
    var loads =
        hosts.stream()
            .filter(host -> host.fitness() == Fitness.FIT)
            .mapToLong(host -> host.processes().stream().filter(running::contains).count())
            .summaryStatistics();
    assertThat(loads.getMax() - loads.getMin()).isLessThanOrEqualTo(1);
  }

  @Test
  void nothingMovesForEvennessWhileItLoadsOrANodeIsInDoubt() {
    Host<Integer> busy = new Host<>(1, Fitness.FIT, List.of("a", "b"));
    Host<Integer> idle = new Host<>(2, Fitness.FIT, List.of());
    Set<String> both = Set.of("a", "b");

    assertThat(ProcessBalancer.toMove(List.of(busy, idle), new Activity(both, Set.of("a"))))
        .containsExactly("b");
    assertThat(
            ProcessBalancer.toMove(
                List.of(busy, idle, new Host<>(3, Fitness.UNSURE, List.of())),
                new Activity(both, Set.of())))
        .isEmpty();
  }

  @Test
  void aDrainedNodeKeepsItsWorkIfNoOtherCanTakeIt() {
    assertThat(
            ProcessBalancer.toMove(
                List.of(new Host<>(1, Fitness.DRAINED, List.of("a"))),
                new Activity(Set.of("a"), Set.of())))
        .isEmpty();
  }
}
