package io.strait.config.rules;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rows a TABLE or MAP statement takes, and what it makes of their columns.
 *
 * @param operations those that no IGNORE toggle above the statement leaves out
 * @param filters its WHERE and FILTER clauses, all of which a row must pass
 * @param columns null without COLMAP
 * @param keyColumns KEYCOLS: the source's columns in a TABLE, the target's in a MAP
 * @param keepsFilteredRows KEEPFILTEREDROWS, on a statement that has a filter
 */
public record Shaping(
    Set<RowOperation> operations,
    List<Filter> filters,
    @Nullable ColumnMap columns,
    List<NamePattern> keyColumns,
    List<Lookup> lookups,
    boolean keepsFilteredRows) {
  public static final Shaping NONE =
      new Shaping(RowOperation.ALL, List.of(), null, List.of(), List.of(), false);

  /**
   * Other operations than {@code on} pass it untested.
   *
   * @param raisedError with RAISEERROR, the error that a row which fails is given
   */
  public record Filter(Expression condition, Set<RowOperation> on, @Nullable Integer raisedError) {}

  /**
   * COLMAP, and the COLMATCH rules that USEDEFAULTS follows.
   *
   * @param implied whether only COLMATCH has brought it about, so that it may leave out no column
   */
  public record ColumnMap(
      boolean useDefaults, List<Assignment> items, ColumnMatches matches, boolean implied) {
    public ColumnMap(boolean useDefaults, List<Assignment> items) {
      this(useDefaults, items, ColumnMatches.NONE, false);
    }

    public ColumnMap withItems(List<Assignment> others) {
      return new ColumnMap(useDefaults, others, matches, implied);
    }

    /** Whether a column fills its namesake, as it would with no COLMAP. */
    public boolean leavesAlone(String column) {
      return useDefaults
          && !matches.concerns(column)
          && items.stream().noneMatch(item -> item.name().matches(column));
    }

    /** Whether it keeps out the values of a column that USEDEFAULTS would copy under a new name. */
    public boolean masks(Assignment item) {
      return useDefaults
          && (item.readsOnlyItself()
              || item.value().columns().noneMatch(read -> read.matches(item.name().text())));
    }

    /** The same, or it is assigned to itself. */
    public boolean copies(String column) {
      return leavesAlone(column)
          || items.stream()
              .anyMatch(
                  item ->
                      item.name().matches(column)
                          && item.value() instanceof Expression.Column read
                          && read.qualifier() == null
                          && read.name().matches(column));
    }
  }

  public record Assignment(NamePattern name, Expression value) {
    /** The same for a column of another name. */
    public Assignment movedTo(NamePattern column) {
      return new Assignment(
          column,
          readsOnlyItself()
              ? new Expression.Call(
                  ((Expression.Call) value).function(),
                  List.of(new Expression.Column(null, column)))
              : value);
    }

    private boolean readsOnlyItself() {
      return value instanceof Expression.Call call
          && call.arguments().equals(List.of(new Expression.Column(null, name)));
    }
  }

  public Shaping withColumns(@Nullable ColumnMap map) {
    return new Shaping(operations, filters, map, keyColumns, lookups, keepsFilteredRows);
  }

  /**
   * SQLEXEC: a call on the replicat's database, whose first row expressions read as {@code
   * id.column}.
   *
   * @param parameters one for each of the call's, in their order
   * @param on the operations that it runs for
   * @param once whether it runs for the first row only
   * @param takesMissing ALLPARAMS OPTIONAL: it runs with NULL for a parameter that is missing
   * @param raisesErrors whether a failure is the row's error, and not merely missing values
   */
  public record Lookup(
      NamePattern id,
      Call call,
      List<Expression> parameters,
      Set<RowOperation> on,
      boolean beforeFilter,
      boolean once,
      boolean takesMissing,
      boolean raisesErrors) {}

  /** What a SQLEXEC runs. */
  public sealed interface Call {}

  /** With a {@code ?} for each parameter. */
  public record Query(String sql) implements Call {}

  /** SPNAME: a procedure or a function. All names are plain, and the parameters' in lower case. */
  public record Routine(String name, List<String> parameterNames) implements Call {}

  /** Whether every row passes. */
  public boolean takesAllRows() {
    return operations.equals(RowOperation.ALL) && filters.isEmpty();
  }

  /** Whether the user has asked for the target to keep rows that the source no longer gives. */
  public boolean keepsRows() {
    return keepsFilteredRows || !operations.contains(RowOperation.DELETE);
  }

  /** Whether an update that takes a row into its filters is an insert, and out of them a delete. */
  public boolean movesRows() {
    return !filters.isEmpty() && !keepsFilteredRows && operations.equals(RowOperation.ALL);
  }

  /** The columns that its filters need of every update and delete. */
  public List<NamePattern> testedColumns() {
    return keepsFilteredRows
        ? List.of()
        : filters.stream()
            .filter(filter -> !filter.on().equals(Set.of(RowOperation.INSERT)))
            .flatMap(filter -> filter.condition().columns())
            .toList();
  }

  public Shaping withFilters(List<Filter> others) {
    return new Shaping(
        operations, others, columns, keyColumns, lookups, keepsFilteredRows && !others.isEmpty());
  }
}
