package io.strait.node.spi.selftest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A type of a source, and its edge values as SQL.
 *
 * @param when a query that tells whether the server has the type; empty if all have it
 * @param prepare statements that make the type
 * @param special more values, by the trait that a target needs to hold them
 */
public record TypeSample(
    String type,
    ValueKind kind,
    String when,
    List<String> prepare,
    List<String> values,
    Map<String, List<String>> special) {
  /** With NULL as the last. */
  public List<String> valuesFor(Predicate<String> targetHas) {
    List<String> all = new ArrayList<>(values);
    special.keySet().stream().sorted().filter(targetHas).map(special::get).forEach(all::addAll);
    all.add("null");
    return all;
  }
}
