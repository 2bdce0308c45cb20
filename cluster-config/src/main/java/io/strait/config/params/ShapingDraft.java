package io.strait.config.params;

import io.strait.config.expression.Expression;
import io.strait.config.expression.ExpressionParser;
import io.strait.config.names.NamePattern;
import io.strait.config.rules.ColumnMatches;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.Shaping.Assignment;
import io.strait.config.rules.Shaping.ColumnMap;
import io.strait.config.rules.Shaping.Filter;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Spelling;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The options that TABLE and MAP share. */
final class ShapingDraft {
  static final String OPTIONS = "COLMAP FILTER WHERE KEYCOLS";

  final List<Shaping.Lookup> lookups = new ArrayList<>();

  private final Toggles toggles;
  private final List<Filter> filters = new ArrayList<>();
  private final List<Assignment> items = new ArrayList<>();
  private boolean mapsColumns;
  private boolean useDefaults;
  private List<NamePattern> keyColumns = List.of();

  ShapingDraft(Toggles toggles) {
    this.toggles = toggles;
  }

  /** Reads what follows the option's keyword, if it is one of these. */
  void read(String option, Cursor in) {
    switch (option) {
      case "COLMAP" -> columnMap(in);
      case "FILTER", "WHERE" -> filter(in);
      case "KEYCOLS" -> keyColumns = Clauses.columns(in);
      default -> {}
    }
  }

  Shaping finish() {
    return new Shaping(
        Set.copyOf(toggles.operations),
        List.copyOf(filters),
        mapsColumns || !toggles.columnMatches.equals(ColumnMatches.NONE)
            ? new ColumnMap(
                useDefaults || !mapsColumns,
                List.copyOf(items),
                toggles.columnMatches,
                !mapsColumns)
            : null,
        keyColumns,
        List.copyOf(lookups),
        toggles.keepsFilteredRows && !filters.isEmpty());
  }

  private void columnMap(Cursor in) {
    mapsColumns = true;
    Clauses.open(in);
    do {
      int start = in.nextOffset();
      NamePattern name = Clauses.column(in);
      in.skipBlanks();
      if (in.peek() == '=') {
        items.add(new Assignment(name, Clauses.assigned(in, toggles)));
      } else if (name.matches("USEDEFAULTS")) {
        useDefaults = true;
      } else {
        String remedy = "write column = value";
        throw in.error(
            start,
            "this item has no value; "
                + Spelling.suggest(name.text(), List.of("USEDEFAULTS"), remedy));
      }
    } while (Clauses.continues(in));
  }

  /** ON, IGNORE and RAISEERROR may stand before the condition or after it. */
  private void filter(Cursor in) {
    Clauses.open(in);
    Set<RowOperation> on = EnumSet.noneOf(RowOperation.class);
    Set<RowOperation> ignored = EnumSet.noneOf(RowOperation.class);
    Expression condition = null;
    Integer raised = null;
    do {
      if (operation(in, "ON", on) || operation(in, "IGNORE", ignored)) {
        continue;
      }
      if (in.accept("RAISEERROR")) {
        raised = (int) Values.number(in, "an error's number", 1, Integer.MAX_VALUE);
      } else if (condition == null) {
        condition = ExpressionParser.condition(in, toggles.doubleQuotesMakeText);
      } else {
        throw in.expected("a closing parenthesis", "join conditions with AND or OR");
      }
    } while (Clauses.continues(in));
    if (condition == null) {
      throw in.error(in.offset() - 1, "the filter has no condition; add one");
    }
    if (on.isEmpty()) {
      on.addAll(RowOperation.ALL);
    }
    on.removeAll(ignored);
    filters.add(new Filter(condition, Set.copyOf(on), raised));
  }

  /** The keyword is a column's name unless an operation follows it. */
  private static boolean operation(Cursor in, String keyword, Set<RowOperation> found) {
    int start = in.nextOffset();
    if (in.accept(keyword)) {
      for (RowOperation operation : RowOperation.values()) {
        if (in.accept(operation.name())) {
          found.add(operation);
          return true;
        }
      }
    }
    in.moveTo(start);
    return false;
  }
}
