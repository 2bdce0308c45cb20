package io.strait.node.replication.verify;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what truly differs among rows that two snapshots do not share. The target's snapshot is the
 * later one, and stands at some commit after the source's. So the source's rows are taken through
 * the transactions in between, and compared at the commit where they fit best.
 */
final class Reconciliation {
  /** A mapped change. Its images are null where it has none. */
  record Move(Layout.@Nullable Held before, Layout.@Nullable Held after) {}

  private final Layout layout;
  private final int[] key;
  private final Map<Row, List<Layout.Held>> source = new LinkedHashMap<>();
  private final Map<Row, List<Layout.Held>> target = new LinkedHashMap<>();

  Reconciliation(Layout layout, List<Layout.Held> ofSource, List<Layout.Held> ofTarget) {
    this.layout = layout;
    key = layout.keyPlaces();
    ofSource.forEach(row -> rowsLike(row, source).add(row));
    ofTarget.forEach(row -> rowsLike(row, target).add(row));
    target.keySet().forEach(each -> source.computeIfAbsent(each, any -> new ArrayList<>(1)));
    source.entrySet().removeIf(each -> differences(each.getKey(), each.getValue()).isEmpty());
  }

  List<Difference> differences(List<List<Move>> transactions) {
    Map<Row, List<Layout.Held>> trial = copy();
    int best = 0;
    long excess = 0;
    long leastExcess = 0;
    for (int done = 0; done < transactions.size(); ) {
      for (Move move : transactions.get(done++)) {
        excess += apply(move, trial);
      }
      if (excess <= leastExcess) {
        leastExcess = excess;
        best = done;
      }
    }
    transactions.subList(0, best).forEach(moves -> moves.forEach(move -> apply(move, source)));
    return source.entrySet().stream()
        .flatMap(each -> differences(each.getKey(), each.getValue()).stream())
        .toList();
  }

  /**
   * Returns by how many the differences have grown. Keys on which the snapshots agree are left
   * alone.
   */
  private int apply(Move move, Map<Row, List<Layout.Held>> rows) {
    Layout.Held before = move.before();
    Layout.Held after = move.after();
    int growth = 0;
    if (before != null && rows.containsKey(keyOf(before))) {
      List<Layout.Held> left = rowsLike(before, rows);
      growth -= differences(keyOf(before), left).size();
      Layout.Held was = left.isEmpty() ? null : left.remove(left.size() - 1);
      growth += differences(keyOf(before), left).size();
      after = after == null || was == null ? after : completed(after, was);
    }
    if (after != null && rows.containsKey(keyOf(after))) {
      List<Layout.Held> joined = rowsLike(after, rows);
      growth -= differences(keyOf(after), joined).size();
      joined.add(after);
      growth += differences(keyOf(after), joined).size();
    }
    return growth;
  }

  private Layout.Held completed(Layout.Held after, Layout.Held was) {
    boolean sameLayout = namesOf(after).equals(namesOf(was));
    return new Layout.Held(
        after.normalized().filledFrom(layout.withoutGenerated(was.normalized())),
        after.table(),
        sameLayout ? after.row().filledFrom(was.row()) : after.row());
  }

  private static List<String> namesOf(Layout.Held row) {
    return row.table().columns().stream().map(Column::name).toList();
  }

  private List<Difference> differences(Row of, List<Layout.Held> expected) {
    List<Layout.Held> found = target.getOrDefault(of, List.of());
    if (!layout.keyed() && layout.generated().isEmpty()) {
      int shared = Math.min(expected.size(), found.size());
      return paired(expected.subList(shared, expected.size()), found.subList(shared, found.size()));
    }
    Deque<Layout.Held> unmatched = new ArrayDeque<>(found);
    List<Layout.Held> lacking = new ArrayList<>();
    for (Layout.Held row : expected) {
      unmatched.stream()
          .filter(each -> Difference.agree(row.normalized(), each.normalized()))
          .findFirst()
          .ifPresentOrElse(unmatched::remove, () -> lacking.add(row));
    }
    return paired(lacking, List.copyOf(unmatched));
  }

  private static List<Difference> paired(List<Layout.Held> expected, List<Layout.Held> found) {
    return IntStream.range(0, Math.max(expected.size(), found.size()))
        .mapToObj(
            i ->
                new Difference(
                    i < expected.size() ? expected.get(i) : null,
                    i < found.size() ? found.get(i) : null))
        .toList();
  }

  private Map<Row, List<Layout.Held>> copy() {
    Map<Row, List<Layout.Held>> copy = new HashMap<>();
    source.forEach((each, rows) -> copy.put(each, new ArrayList<>(rows)));
    return copy;
  }

  private List<Layout.Held> rowsLike(Layout.Held row, Map<Row, List<Layout.Held>> rows) {
    return rows.computeIfAbsent(keyOf(row), any -> new ArrayList<>(1));
  }

  private Row keyOf(Layout.Held row) {
    return row.normalized().select(key);
  }
}
