package io.strait.node.connector.mysql.capture;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.rows.Encodings;
import io.strait.node.connector.mysql.capture.rows.Literals;
import io.strait.node.connector.mysql.capture.rows.QueriedRows;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * What a run of commits did to one row, and so what a snapshot shows of it, by how many of those
 * commits it has.
 *
 * <p>A row with a key must look as the last of them left it. A table without one may hold any
 * number of equal rows from earlier, so there only too few of them rule a count out.
 */
final class RowHistory {
  /** The row's key, or where it has none that can be looked up, all its values. */
  record Identity(TableName table, Row values, boolean isKey) {
    static Identity of(SourceTable table, Row row) {
      int[] key = keyColumns(table);
      boolean isKey =
          key.length > 0
              && Arrays.stream(key).allMatch(column -> Literals.of(table, row, column).isPresent());
      return new Identity(table.name(), isKey ? row.select(key) : row, isKey);
    }
  }

  /** An update is two of these. Commits count from 1. */
  private record Change(int commit, Row row, boolean adds) {}

  private final SourceTable table;
  private final Identity identity;
  private final List<Change> changes = new ArrayList<>();

  RowHistory(SourceTable table, Identity identity) {
    this.table = table;
    this.identity = identity;
  }

  void add(int commit, Row row, boolean adds) {
    changes.add(new Change(commit, row, adds));
  }

  SourceTable table() {
    return table;
  }

  /** If not, looking it up may read the whole table. */
  boolean hasKey() {
    return identity.isKey();
  }

  /** Whether the row depends on which of these counts of commits a snapshot has. */
  boolean tellsApart(BitSet counts) {
    int least = counts.nextSetBit(0);
    return counts.stream()
        .anyMatch(
            count ->
                hasKey()
                    ? !rowsAfter(count).equals(rowsAfter(least))
                    : fewestAfter(count) != fewestAfter(least));
  }

  /** Clears the counts of commits that do not fit what the session's snapshot shows. */
  void ruleOut(BitSet counts, JdbcSession session, Encodings encodings) {
    IntPredicate fits;
    try {
      if (hasKey()) {
        List<Row> found = find(session, encodings);
        fits = count -> rowsAfter(count).equals(found);
      } else {
        long found = countAlike(session);
        fits = count -> fewestAfter(count) <= found;
      }
    } catch (SQLException e) {
      if (!RowQuery.meansTableChanged(e)) {
        throw session.fault(e);
      }
      fits = count -> false;
    }
    Arrays.stream(counts.stream().toArray()).filter(fits.negate()).forEach(counts::clear);
  }

  /** The row with the key, or none. */
  private List<Row> rowsAfter(int commits) {
    Change first = changes.get(0);
    List<Row> rows = first.adds() ? List.of() : List.of(first.row());
    for (Change change : changes) {
      if (change.commit() <= commits) {
        rows = change.adds() ? List.of(change.row()) : List.of();
      }
    }
    return rows;
  }

  /** At the start there were at least as many equal rows as the changes ever take away. */
  private int fewestAfter(int commits) {
    int added = 0;
    int lowest = 0;
    int addedByThen = 0;
    for (Change change : changes) {
      added += change.adds() ? 1 : -1;
      lowest = Math.min(lowest, added);
      addedByThen = change.commit() <= commits ? added : addedByThen;
    }
    return addedByThen - lowest;
  }

  /** A collation may also match a key in another letter case, which is another row here. */
  private List<Row> find(JdbcSession session, Encodings encodings) throws SQLException {
    List<Row> found = new ArrayList<>();
    RowQuery.read(
        session,
        table,
        new QueriedRows(table, encodings),
        condition(session, Arrays.stream(keyColumns(table))),
        found::addAll);
    return found.stream().filter(row -> Identity.of(table, row).equals(identity)).toList();
  }

  /**
   * Never fewer than the equal rows, up to as many as can matter. A generated column is left out,
   * since this session may compute another value than the writer's logged.
   */
  private long countAlike(JdbcSession session) throws SQLException {
    IntStream written =
        IntStream.range(0, table.columns().size())
            .filter(column -> !table.columns().get(column).generated());
    return Sql.number(
        session.connection(),
        "select count(*) from (select 1 from %s where %s limit %s) alike"
            .formatted(
                session.vendor().quote(table.name()), condition(session, written), changes.size()));
  }

  private String condition(JdbcSession session, IntStream columns) {
    return columns
        .mapToObj(
            column ->
                Literals.of(table, changes.get(0).row(), column)
                    .map(
                        literal ->
                            " and "
                                + session.vendor().quote(table.columns().get(column).name())
                                + " <=> "
                                + literal))
        .flatMap(Optional::stream)
        .collect(joining("", "true", ""));
  }

  private static int[] keyColumns(SourceTable table) {
    return table.key().stream().mapToInt(table::indexOf).toArray();
  }
}
