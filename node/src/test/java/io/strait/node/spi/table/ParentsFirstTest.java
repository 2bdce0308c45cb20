package io.strait.node.spi.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ParentsFirstTest {
  @Test
  void eachTableComesOnceAndAfterItsParents() {
    for (long seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      Map<Integer, List<Integer>> parents = new HashMap<>();
      for (int table = 1 + random.nextInt(12); table > 0; table--) {
        // Table 0 is not among them.
        parents.put(table, random.ints(random.nextInt(3), 0, table).boxed().toList());
      }
      List<Integer> tables = new ArrayList<>(parents.keySet());
      Collections.shuffle(tables, random);

      List<Integer> order = ParentsFirst.order(tables, table -> table, parents::get);

      assertThat(order).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(tables);
      assertThat(order)
          .as("seed %d", seed)
          .allMatch(
              table ->
                  parents.get(table).stream()
                      .allMatch(parent -> order.indexOf(parent) < order.indexOf(table)));
    }
  }

  @Test
  void aCycleIsBrokenAndUnrelatedTablesKeepTheirOrder() {
    Map<String, List<String>> parents =
        Map.of("z", List.of(), "a", List.of("b"), "b", List.of("a", "b"), "c", List.of());
    assertThat(ParentsFirst.order(List.of("z", "a", "b", "c"), table -> table, parents::get))
        .containsExactly("z", "b", "a", "c");
  }
}
