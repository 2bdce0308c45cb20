package io.strait.node.drill;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;

/** Which faults a drill takes, and in what order. docs/drills.md has the properties. */
final class Plan {
  static final long SEED =
      Long.getLong("strait.drill.seed", ThreadLocalRandom.current().nextInt(1_000_000));

  private static final int ROUNDS = Integer.getInteger("strait.drill.rounds", 0);
  private static final String NAMED = System.getProperty("strait.drill.faults", "");

  private Plan() {}

  static List<String> choose(Set<String> all, List<String> shortRun) {
    if (!NAMED.isBlank()) {
      List<String> named = List.of(NAMED.strip().split("\\s*,\\s*"));
      assertThat(named).as("strait.drill.faults").isSubsetOf(all);
      return named;
    }
    if (ROUNDS == 0) {
      return shortRun;
    }
    Random random = new Random(SEED);
    List<String> faults = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      List<String> shuffled = new ArrayList<>(new TreeSet<>(all));
      Collections.shuffle(shuffled, random);
      faults.addAll(shuffled);
    }
    return faults;
  }
}
