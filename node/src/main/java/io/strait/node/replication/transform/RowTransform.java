package io.strait.node.replication.transform;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.Conflicts;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.node.replication.transform.expression.Compiler;
import io.strait.node.replication.transform.expression.Context;
import io.strait.node.replication.transform.expression.Environment;
import io.strait.node.replication.transform.expression.Evaluator;
import io.strait.node.replication.transform.expression.LastError;
import io.strait.node.replication.transform.expression.Value;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.value.Offsets;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one MAP statement makes of each change to one source table. */
public final class RowTransform {
  public enum Outcome {
    MAPPED,
    FILTERED,
    /** A value that a filter needs is MISSING. */
    UNTESTABLE
  }

  /** Runs a SQLEXEC, and returns what it found by the columns' names in lower case. */
  public interface Database {
    Map<String, Value> run(Shaping.Lookup lookup, List<@Nullable String> values);
  }

  private record Query(Shaping.Lookup lookup, List<Evaluator> parameters) {}

  private final TableDefinition table;
  private final MapRule rule;
  private final TableName target;
  private final @Nullable Table shape;
  private final String process;
  private final TextForm text;
  private final RowFilter filter;
  private final RowSelection selection;
  private final List<Query> queries;

  /** Null if rows keep their layout and their encoding. */
  private final @Nullable ColumnTransform columns;

  private final @Nullable RowConversion conversion;

  /**
   * The shape is null for a target that takes any columns, and where {@link #needsShape} is false.
   */
  public RowTransform(
      TableDefinition table,
      MapRule rule,
      TableName target,
      @Nullable Table shape,
      String process) {
    this.table = table;
    this.rule = rule;
    this.target = target;
    this.shape = shape;
    this.process = process;
    Shaping shaping = rule.shaping();
    text = new TextForm(table);
    Set<String> ids = shaping.lookups().stream().map(RowTransform::idOf).collect(toSet());
    Compiler compiler =
        new Compiler(text.definition(), new Environment(process, "REPLICAT", rangeColumns(), ids));
    filter = new RowFilter(shaping, compiler, !rule.changesOperations());
    selection = new RowSelection(List.of(filter));
    queries =
        shaping.lookups().stream()
            .map(
                lookup ->
                    new Query(
                        lookup,
                        lookup.parameters().stream()
                            .map(each -> compiler.compile(each, null))
                            .toList()))
            .toList();
    columns =
        reshapes(rule)
            ? new ColumnTransform(text.definition(), shaping, target, shape, compiler)
            : null;
    conversion = RowConversion.of(rule, columns == null ? table : columns.output(), shape);
  }

  public static boolean needsShape(MapRule rule, TableDefinition table) {
    return reshapes(rule)
        || !rule.conversions().isEmpty()
        || rule.has(ApplyMode.SPACESTONULL)
        || table.columns().stream().anyMatch(Offsets::areKeptBy);
  }

  private static boolean reshapes(MapRule rule) {

    return rule.shaping().columns() != null
        || !rule.shaping().keyColumns().isEmpty()
        || !rule.conflicts().equals(Conflicts.NONE)
        || rule.changesOperations();
  }

  /** Whether every change passes as it is. */
  public boolean changesNothing() {
    return columns == null && conversion == null && rule.shaping().equals(Shaping.NONE);
  }

  /** The layout of the mapped rows. */
  public TableDefinition output() {
    return conversion != null ? conversion.output() : columns == null ? table : columns.output();
  }

  /** Whether CONVERT has replaced a value since this was last asked. */
  public boolean takeConverted() {
    return conversion != null && conversion.takeConverted();
  }

  /** The layout that an earlier version of the source table had, if this statement fits that. */
  public @Nullable TableDefinition outputOf(@Nullable TableDefinition earlier) {
    try {
      return earlier == null || columns == null
          ? earlier
          : new RowTransform(earlier, rule, target, shape, process).output();
    } catch (Fault parametersHaveChangedWithTheTable) {
      return null;
    }
  }

  /** Whether a row's values alone say if the target should have it. */
  public boolean selectsByRowAlone() {
    return filter.selectsByRowAlone();
  }

  /** The columns of the output that cannot be worked out again from the source's row. */
  public Set<String> unknowable() {
    return columns != null
        ? columns.layout().unknowable()
        : table.columns().stream().filter(Column::isComputed).map(Column::name).collect(toSet());
  }

  public Set<String> defaulted() {
    return shape == null || columns == null ? Set.of() : shape.defaulted();
  }

  /** For the report. */
  public List<String> remarks() {
    List<String> leftOut = columns == null ? List.of() : columns.layout().leftOut();
    return leftOut.isEmpty()
        ? List.of()
        : List.of(
            "USEDEFAULTS leaves out "
                + Words.some(leftOut, "column")
                + " of "
                + table.name()
                + ", which "
                + target
                + " lacks.");
  }

  /** Adds what the change comes to, or throws a {@link RowError}. */
  public Outcome map(
      Entry.RowChange change,
      Place place,
      @Nullable LastError error,
      Database database,
      List<Entry.RowChange> mapped) {
    if (filter.ignores(change.operation())) {
      return Outcome.FILTERED;
    }
    if (columns == null && !filter.hasTests() && queries.isEmpty()) {
      mapped.add(converted(change));
      return Outcome.MAPPED;
    }
    Context row = contextOf(change, place, error);
    look(row, true, database);
    RowSelection.Fate fate = selection.fateOf(row);
    if (fate.outcome() == Outcome.MAPPED) {
      if (fate != RowSelection.Fate.TAKEN) {
        row = contextOf(fate.of(change), place, error);
        look(row, true, database);
      }
      look(row, false, database);
      if (columns == null) {
        mapped.add(converted(fate.of(change)));
      } else {
        reshape(columns, row, database, mapped);
      }
    }
    return fate.outcome();
  }

  /** Whether it is known, with no SQLEXEC run, that the statement does not take this change. */
  public boolean filtersOut(Entry.RowChange change, Place place) {
    return filter.ignores(change.operation())
        || knownFate(change, place) == RowSelection.Fate.LEFT_OUT;
  }

  /** Whether it is known, with no SQLEXEC run, that this update becomes a delete. */
  public boolean takesRowOut(Entry.RowChange change, Place place) {
    return filter.hasTests() && knownFate(change, place) == RowSelection.Fate.LEAVES;
  }

  private RowSelection.Fate knownFate(Entry.RowChange change, Place place) {
    try {
      return queries.stream().anyMatch(query -> query.lookup().beforeFilter())
          ? RowSelection.Fate.UNDECIDED
          : selection.fateOf(contextOf(change, place, null));
    } catch (RowError raisedByFilter) {
      return RowSelection.Fate.UNDECIDED;
    }
  }

  private Context contextOf(Entry.RowChange change, Place place, @Nullable LastError error) {
    Context.Image image =
        change.operation() == Entry.Operation.DELETE ? Context.Image.BEFORE : Context.Image.AFTER;
    return new Context(
        text.convert(change), image, place, error, queries.isEmpty() ? Map.of() : new HashMap<>());
  }

  private void reshape(
      ColumnTransform mapping, Context row, Database database, List<Entry.RowChange> mapped) {
    Entry.RowChange change = row.change();
    Entry.Operation operation = operationFor(change.operation());
    boolean updates = change.operation() == Entry.Operation.UPDATE;
    Row before = null;
    if (operation != Entry.Operation.INSERT) {
      Context earlier = updates ? beforeImage(row) : row;
      if (shape != null) {
        before = mapping.identity(earlier);
      } else if (change.before() != null) {
        before = mapping.map(earlier, false);
      }
    } else if (updates && rule.has(ApplyMode.GETUPDATEBEFORES)) {
      Context earlier = beforeImage(row);
      if (!queries.isEmpty()) {
        earlier =
            new Context(change, earlier.image(), earlier.place(), row.error(), new HashMap<>());
        look(earlier, true, database);
        look(earlier, false, database);
      }
      mapped.add(
          converted(
              new Entry.RowChange(
                  mapping.output(), operation, null, mapping.map(earlier, true), change.tokens())));
    }
    Row after = operation == Entry.Operation.DELETE ? null : mapping.map(row, true);
    mapped.add(
        converted(
            new Entry.RowChange(mapping.output(), operation, before, after, change.tokens())));
  }

  private Entry.RowChange converted(Entry.RowChange change) {
    return conversion == null ? change : conversion.of(change);
  }

  private static Context beforeImage(Context row) {
    Place place = row.place();
    return new Context(
        row.change(),
        Context.Image.BEFORE,
        new Place(
            place.transaction(), place.event(), Math.max(0, place.record() - 1), place.sequence()),
        row.error(),
        row.lookups());
  }

  private Entry.Operation operationFor(Entry.Operation operation) {
    if (rule.has(ApplyMode.INSERTALLRECORDS) || rule.has(ApplyMode.EXCEPTIONSONLY)) {
      return Entry.Operation.INSERT;
    }
    return switch (operation) {
      case INSERT -> rule.has(ApplyMode.UPDATEINSERTS) ? Entry.Operation.UPDATE : operation;
      case UPDATE -> rule.has(ApplyMode.INSERTUPDATES) ? Entry.Operation.INSERT : operation;
      case DELETE ->
          rule.has(ApplyMode.INSERTDELETES)
              ? Entry.Operation.INSERT
              : rule.has(ApplyMode.UPDATEDELETES) ? Entry.Operation.UPDATE : operation;
    };
  }

  /** A query that is not run, as for a missing parameter, has missing values. */
  private void look(Context row, boolean beforeFilter, Database database) {
    for (Query query : queries) {
      if (query.lookup().beforeFilter() != beforeFilter
          || !query.lookup().on().contains(RowFilter.kindOf(row.change().operation()))) {
        continue;
      }
      List<Value> values =
          query.parameters().stream().map(parameter -> parameter.evaluate(row)).toList();
      List<@Nullable String> texts = new ArrayList<>();
      for (Value value : values) {
        if (value.state() == Value.State.INVALID) {
          throw RowError.of(
              "a parameter of SQLEXEC " + query.lookup().id() + " is invalid: " + value.reason());
        }
        texts.add(value.state() == Value.State.PRESENT ? value.text() : null);
      }
      if (query.lookup().takesMissing()
          || values.stream().noneMatch(value -> value.state() == Value.State.MISSING)) {
        row.lookups().put(idOf(query.lookup()), database.run(query.lookup(), texts));
      }
    }
  }

  private static String idOf(Shaping.Lookup lookup) {
    return lookup.id().text().toLowerCase(Locale.ROOT);
  }

  /** What @RANGE hashes by default: KEYCOLS where the source has them too, or else its key. */
  private List<String> rangeColumns() {
    return ColumnNames.allOrElse(rule.shaping().keyColumns(), table.columns(), table.key());
  }
}
