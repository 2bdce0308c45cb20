package io.strait.node.connector.jdbc.apply;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where rows have no address, a digest of their values serves as one. Twins share it, so one more
 * scan writes all the rows whose twins go the same way; the others take a statement each.
 */
public abstract class RowDigests implements RowAddresses {
  private static final int MOST_CHARACTERS = 1 << 20;

  protected final String table;

  protected RowDigests(String table) {
    this.table = table;
  }

  /** A delete or update of at most so many rows; {@code rest} follows the verb. */
  protected abstract BoundSql limited(String verb, BoundSql rest, int rows);

  /** Sets the columns from rows of values, each of which ends with an address. */
  protected abstract BoundSql joinedUpdate(Scan scan, List<BoundColumn> set, List<BoundSql> rows);

  protected abstract int execute(BoundSql command);

  @Override
  public int delete(Scan scan) {
    BoundSql whole = new BoundSql("");
    int met = 0;
    for (Hit hit : scan.hits()) {
      if (hit.wanted().size() == hit.present()) {
        whole.add(whole.values().isEmpty() ? "?" : ",?", TEXT, hit.address());
      } else {
        met +=
            execute(
                limited(
                    "delete",
                    new BoundSql("from " + table).add(" where ").add(scan.at(hit)),
                    hit.wanted().size()));
      }
    }
    return whole.values().isEmpty()
        ? met
        : met
            + execute(
                new BoundSql("delete from " + table + " where ")
                    .add(scan.narrowing())
                    .add(" and " + scan.address() + " in (")
                    .add(whole)
                    .add(")"));
  }

  @Override
  public int update(Scan scan, List<BoundColumn> set, List<@Nullable Object[]> values) {
    List<BoundSql> rows = new ArrayList<>();
    List<BoundSql> partial = new ArrayList<>();
    for (Hit hit : scan.hits()) {
      Map<List<@Nullable Object>, Integer> alike = new LinkedHashMap<>();
      hit.wanted().forEach(place -> alike.merge(Arrays.asList(values.get(place)), 1, Integer::sum));
      alike.forEach(
          (row, count) -> {
            if (count == hit.present()
                && scan.hits().size() > 1
                && row.stream().mapToLong(BoundSql::sizeOf).sum() <= MOST_CHARACTERS) {
              rows.add(
                  new BoundSql("").addValues(set, row.toArray()).add(",?", TEXT, hit.address()));
            } else {
              BoundSql rest = new BoundSql(table + " set ").addAssignments(set, row.toArray());
              partial.add(limited("update", rest.add(" where ").add(scan.at(hit)), count));
            }
          });
    }
    return updateTogether(scan, set, rows) + partial.stream().mapToInt(this::execute).sum();
  }

  /** A row that a later statement meets a second time shows in the count. */
  private int updateTogether(Scan scan, List<BoundColumn> set, List<BoundSql> rows) {
    int met = 0;
    int from = 0;
    long size = 0;
    for (int past = 1; past <= rows.size(); past++) {
      size += rows.get(past - 1).size();
      if (past == rows.size()
          || size + rows.get(past).size() > MOST_CHARACTERS
          || (past + 1 - from) * (set.size() + 1) > mostValues()) {
        met += execute(joinedUpdate(scan, set, rows.subList(from, past)));
        from = past;
        size = 0;
      }
    }
    return met;
  }
}
