package io.strait.node.replication.verify;

import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Judges the differences of tables that the target's site writes too. Any of them may be a change
 * on its way to the source, so one counts only if it is the same after that way has been drained.
 */
final class TwoWay {
  /** Of each table, the rows that have differed in every round so far. */
  private final Map<TableName, List<Difference>> suspects = new HashMap<>();

  private final Set<TableName> drained = new HashSet<>();

  /** To be called before each round's snapshots. */
  void drain(Replication replication, Target target) throws InterruptedException {
    drained.clear();
    for (TableName table : suspects.keySet()) {
      if (replication.catchUpWayBack(table, target)) {
        drained.add(table);
      }
    }
  }

  /** {@code why} says what makes the table two-way. */
  Round.Outcome judge(TableName table, Round.Outcome outcome, String why) {
    Layout layout = outcome.layout();
    List<Difference> earlier = suspects.remove(table);
    if (layout == null) {
      return outcome;
    }
    List<Difference> left = outcome.differences();
    if (earlier != null && outcome.complete()) {
      Set<Row> keys = earlier.stream().map(each -> each.key(layout)).collect(toSet());
      left = left.stream().filter(each -> keys.contains(each.key(layout))).toList();
    }
    if (left.isEmpty()) {
      return outcome.with(left, List.of());
    }
    Set<Difference> before = earlier == null ? Set.of() : Set.copyOf(earlier);
    if (drained.contains(table) && before.containsAll(left)) {
      return outcome.with(
          left,
          List.of(
              "REPAIR leaves it alone, because "
                  + why
                  + ". Correct the rows by hand, or give RELOAD with FORCE to replace the target's."));
    }
    if (outcome.complete()) {
      suspects.put(table, left);
    }
    return Round.Outcome.notCompared(
        List.of(
            "It differs in "
                + Words.count(left.size(), "row")
                + ", such as "
                + left.get(0).describe(layout).key()
                + ". Those may be on their way, because "
                + why
                + ". Compare it when both directions have caught up and the target is quiet."),
        true);
  }
}
