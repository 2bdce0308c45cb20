package io.strait.node.connector.jdbc.warehouse;

import io.strait.node.spi.sql.SqlColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How a table's columns differ from those of its entries.
 *
 * @param rounded those of the retyped whose new values the old type may have taken, and altered
 */
record ColumnChanges(
    List<SqlColumn> gone, List<SqlColumn> added, List<SqlColumn> retyped, List<SqlColumn> rounded) {
  /** Within each of these, a value that a type cannot hold is an error. */
  private static final List<String> EXACT_FAMILIES =
      List.of("(tiny|small|medium|big)?int", "n?(var)?char2?|(tiny|medium|long)?text", "enum|set");

  static ColumnChanges between(
      List<SqlColumn> ofEntries, List<SqlColumn> ofTable, Function<SqlColumn, String> declared) {
    Map<String, SqlColumn> gone = new LinkedHashMap<>();
    ofEntries.forEach(column -> gone.put(column.name(), column));
    List<SqlColumn> added = new ArrayList<>();
    List<SqlColumn> retyped = new ArrayList<>();
    List<SqlColumn> rounded = new ArrayList<>();
    for (SqlColumn column : ofTable) {
      SqlColumn had = gone.remove(column.name());
      if (had == null) {
        added.add(column);
      } else if (!had.declared().equals(declared.apply(column))) {
        retyped.add(column);
        if (mayRound(had, column)) {
          rounded.add(column);
        }
      }
    }
    return new ColumnChanges(List.copyOf(gone.values()), added, retyped, rounded);
  }

  private static boolean mayRound(SqlColumn was, SqlColumn is) {
    String precision = "\\(\\d+,";
    return EXACT_FAMILIES.stream()
            .noneMatch(each -> was.type().matches(each) && is.type().matches(each))
        && !was.declared()
            .replaceAll(precision, "")
            .equals(is.declared().replaceAll(precision, ""));
  }

  /** One column gone and one new, of the same type, is taken for a rename. */
  boolean isRename() {
    return gone.size() == 1
        && added.size() == 1
        && gone.get(0).declared().equals(added.get(0).declared());
  }

  boolean onlyDrops() {
    return !gone.isEmpty() && added.isEmpty() && retyped.isEmpty();
  }

  /** Whether these columns of an entry still find its row. */
  boolean spares(List<String> key) {
    return !key.isEmpty()
        && added.stream().noneMatch(column -> key.contains(column.name()))
        && rounded.stream().noneMatch(column -> key.contains(column.name()));
  }
}
