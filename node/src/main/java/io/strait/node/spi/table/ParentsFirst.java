package io.strait.node.spi.table;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Orders tables so that each comes after those that it refers to, as far as cycles allow. */
public final class ParentsFirst {
  /** Otherwise the order stays. A parent that is not among the tables counts for nothing. */
  public static <K, T> List<T> order(
      Collection<T> tables, Function<T, K> keyOf, Function<T, Collection<K>> parentsOf) {
    Map<K, T> unplaced = new HashMap<>();
    tables.forEach(table -> unplaced.put(keyOf.apply(table), table));
    List<T> order = new ArrayList<>();
    tables.forEach(table -> place(keyOf.apply(table), parentsOf, unplaced, order));
    return order;
  }

  private static <K, T> void place(
      K key, Function<T, Collection<K>> parentsOf, Map<K, T> unplaced, List<T> order) {
    T table = unplaced.remove(key);
    if (table != null) {
      parentsOf.apply(table).forEach(parent -> place(parent, parentsOf, unplaced, order));
      order.add(table);
    }
  }

  private ParentsFirst() {}
}
