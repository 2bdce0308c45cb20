package io.strait.config.rules;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A TABLE statement, with the toggles that were in force at it.
 *
 * @param target the name under which the trail has the table; null for its own
 * @param columns COLS; empty for all
 * @param exceptColumns COLSEXCEPT
 * @param tokens by their names in lower case
 * @param predicate SQLPREDICATE, as the user wrote it but for a leading WHERE
 * @param wholeRows whether updates and deletes must carry every column, before and after
 */
public record TableRule(
    TablePattern source,
    @Nullable TablePattern target,
    Truncates truncates,
    Shaping shaping,
    List<NamePattern> columns,
    List<NamePattern> exceptColumns,
    Map<String, Expression> tokens,
    @Nullable String predicate,
    boolean wholeRows) {

  public static TableRule plain(TablePattern source, Truncates truncates) {
    return new TableRule(
        source, null, truncates, Shaping.NONE, List.of(), List.of(), Map.of(), null, false);
  }

  /** Whether COLS or COLSEXCEPT leaves this column of the source out. */
  public boolean hides(String column) {
    return exceptColumns.stream().anyMatch(name -> name.matches(column))
        || (!columns.isEmpty() && columns.stream().noneMatch(name -> name.matches(column)));
  }

  /** Whether it leaves this column out, or puts something else in its place. */
  public boolean withholds(String column) {
    Shaping.ColumnMap map = shaping.columns();
    return hides(column) || (map != null && !map.copies(column));
  }

  /** Whether it does no more than leave out columns and set tokens. */
  public boolean keepsRowsAndName() {
    return target == null && predicate == null && shaping.equals(Shaping.NONE);
  }

  public TableRule reshaped(Shaping other, List<NamePattern> hidden) {
    return new TableRule(
        source, target, truncates, other, columns, hidden, tokens, predicate, wholeRows);
  }

  /** The columns that COLSEXCEPT lists, that a COLMAP masks, or that a filter tests. */
  public List<NamePattern> followedColumns() {
    Stream<NamePattern> masked =
        Stream.ofNullable(shaping.columns())
            .flatMap(map -> map.items().stream().filter(map::masks))
            .map(Shaping.Assignment::name);
    return Stream.of(
            exceptColumns.stream(),
            masked,
            shaping.filters().stream().flatMap(filter -> filter.condition().columns()))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  public TableRule withWholeRows() {
    return new TableRule(
        source, target, truncates, shaping, columns, exceptColumns, tokens, predicate, true);
  }

  public TableRule filteredBy(List<Shaping.Filter> filters) {
    return reshaped(shaping.withFilters(filters), exceptColumns);
  }
}
