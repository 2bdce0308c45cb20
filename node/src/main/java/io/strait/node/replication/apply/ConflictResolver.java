package io.strait.node.replication.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.config.names.NamePattern;
import io.strait.config.rules.Conflicts;
import io.strait.config.rules.RowOperation;
import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.expression.InvalidValue;
import io.strait.node.replication.transform.expression.Value;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.value.Images;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** COMPARECOLS and RESOLVECONFLICT. Rows are in text form, and in the target's layout. */
final class ConflictResolver {
  private final Feed feed;
  private final Conflicts conflicts;

  ConflictResolver(Feed feed, Conflicts conflicts) {
    this.feed = feed;
    this.conflicts = conflicts;
    // A name that is no column is refused now, and not at the first conflict.
    conflicts.compared().values().forEach(compared -> indexes(compared.columns()));
    conflicts.resolutions().values().stream()
        .flatMap(List::stream)
        .forEach(
            resolution -> {
              indexes(resolution.columns());
              indexes(Stream.ofNullable(resolution.deciding()).toList());
            });
  }

  boolean looksForConflicts() {
    return !conflicts.equals(Conflicts.NONE);
  }

  /**
   * Returns false if the change meets no conflict, or a missing or duplicate row with no
   * resolution.
   */
  boolean resolves(Step.Change step, Step.Cause cause, InOrder follows) {
    try {
      return resolve(step, cause, follows);
    } catch (InvalidValue unordered) {
      throw new Rejection(
          Code.TARGET_REJECTED_ROW, "its values cannot be compared: " + unordered.reason());
    }
  }

  private boolean resolve(Step.Change step, Step.Cause cause, InOrder follows) {
    Entry.RowChange change = step.change();
    boolean inserts = change.operation() == Entry.Operation.INSERT;
    if (!looksForConflicts()
        || (inserts
            && !(step.writer().isKeyed() && resolutions(Conflicts.Type.INSERTROWEXISTS) != null))) {
      return false;
    }
    Row current = step.writer().current(change.identity()).orElse(null);
    if (inserts ? current == null : current != null && !differs(change, current)) {
      return false;
    }
    Conflicts.Type type =
        Conflicts.Type.valueOf(change.operation() + (current == null ? "ROWMISSING" : "ROWEXISTS"));
    List<Conflicts.Resolution> resolutions = resolutions(type);
    Rejection conflict =
        inserts
            ? new Rejection(Code.TARGET_ROW_EXISTS, "the row exists")
            : current == null
                ? Rejection.ofMissingRow()
                : new Rejection(
                    Code.TARGET_ROW_CHANGED, "the row has other values than the source's had");
    if (resolutions == null) {
      if (current == null) {
        return false;
      }
      throw conflict;
    }
    if (resolutions.stream().anyMatch(each -> each.method() == Conflicts.Method.DISCARD)) {
      follows.add(feed.discarded(cause, "Conflict " + type + "."));
    }
    if (current != null && change.operation() != Entry.Operation.DELETE) {
      merge(step, current, resolutions, conflict);
    } else if (resolutions.get(0).method() == Conflicts.Method.OVERWRITE) {
      overwrite(step, current != null);
    }
    follows.ledger().count(feed.table(), Tally.Kind.CONFLICTS);
    follows.ledger().applied(step);
    feed.except(cause, conflict, follows);
    return true;
  }

  private @Nullable List<Conflicts.Resolution> resolutions(Conflicts.Type type) {
    return conflicts.resolutions().get(type);
  }

  private void overwrite(Step.Change step, boolean exists) {
    if (exists) {
      step.write();
    } else if (step.change().operation() == Entry.Operation.UPDATE) {
      feed.insertion(Images.wholeAfter(step.change())).write();
    }
  }

  private boolean differs(Entry.RowChange change, Row current) {
    Conflicts.Compared compared =
        conflicts.compared().get(RowOperation.valueOf(change.operation().name()));
    if (compared == null) {
      return false;
    }
    Set<Integer> named = indexes(compared.columns());
    for (int column = 0; column < columns().size(); column++) {
      boolean counts =
          switch (compared.scope()) {
            case KEY -> false;
            case KEYINCLUDING -> named.contains(column);
            case ALL -> isComparable(column);
            case ALLEXCLUDING -> isComparable(column) && !named.contains(column);
            case KEYANDMOD ->
                isComparable(column)
                    && (change.after() == null
                        || !same(before(change, column), value(Images.wholeAfter(change), column)));
          };
      if (counts && !same(before(change, column), value(current, column))) {
        return true;
      }
    }
    return false;
  }

  /** What a mapping computes, such as the time of the change, has no before value at the source. */
  private boolean isComparable(int column) {
    return !columns().get(column).isComputed() && !columns().get(column).generated();
  }

  /**
   * Each group of columns takes the change's values, keeps the target's, or gets the difference.
   */
  private void merge(
      Step.Change step, Row current, List<Conflicts.Resolution> resolutions, Rejection conflict) {
    Entry.RowChange change = step.change();
    if (change.table().columns().size() != columns().size()) {
      throw conflict;
    }
    Row incoming = Images.wholeAfter(change);
    Set<Integer> keys = IntStream.of(step.writer().matchColumns()).boxed().collect(toSet());
    RowBuilder merged = new RowBuilder(incoming.size());
    for (int column = 0; column < columns().size(); column++) {
      Conflicts.Resolution resolution = resolutionOf(column, resolutions);
      if (resolution == null && !keys.contains(column)) {
        throw conflict;
      } else if (resolution != null
          && resolution.method() == Conflicts.Method.USEDELTA
          && !keys.contains(column)) {
        addDelta(before(change, column), value(incoming, column), value(current, column), merged);
      } else if (resolution == null || wins(resolution, incoming, current)) {
        merged.copy(incoming, incoming.field(column));
      } else {
        merged.mark(Row.ABSENT);
      }
    }
    new Step.Change(
            step.writer(),
            new Entry.RowChange(
                change.table(), Entry.Operation.UPDATE, change.identity(), merged.build()))
        .write();
  }

  /** NULL counts as 0, but stays NULL where the source did not change the column. */
  private static void addDelta(Value before, Value after, Value current, RowBuilder merged) {
    if (same(before, after)) {
      merged.mark(Row.ABSENT);
    } else if (same(before, current) && after.state() == Value.State.NULL) {
      merged.mark(Row.NULL);
    } else {
      merged.text(amount(current).add(amount(after)).subtract(amount(before)).toPlainString());
    }
  }

  private Conflicts.@Nullable Resolution resolutionOf(
      int column, List<Conflicts.Resolution> resolutions) {
    return resolutions.stream()
        .filter(each -> indexes(each.columns()).contains(column))
        .findFirst()
        .or(() -> resolutions.stream().filter(each -> each.columns().isEmpty()).findFirst())
        .orElse(null);
  }

  /** NULL loses to any value. */
  private boolean wins(Conflicts.Resolution resolution, Row incoming, Row current) {
    NamePattern deciding = resolution.deciding();
    if (deciding == null) {
      return resolution.method() != Conflicts.Method.IGNORE
          && resolution.method() != Conflicts.Method.DISCARD;
    }
    int column = ColumnNames.indexOf(deciding, columns(), feed.table());
    Value theirs = value(incoming, column);
    Value ours = value(current, column);
    if (theirs.state() != Value.State.PRESENT || ours.state() != Value.State.PRESENT) {
      return theirs.state() == Value.State.PRESENT;
    }
    int order = Value.compare(theirs, ours);
    return switch (resolution.method()) {
      case USEMAX -> order > 0;
      case USEMAXEQ -> order >= 0;
      case USEMIN -> order < 0;
      default -> order <= 0;
    };
  }

  private Value before(Entry.RowChange change, int column) {
    Value value = change.before() == null ? Value.MISSING : value(change.identity(), column);
    if (value.state() == Value.State.MISSING) {
      throw new Rejection(
          Code.BEFORE_IMAGE_MISSING,
          "the log lacks the earlier value of column "
              + TableName.readable(columns().get(column).name()));
    }
    return value;
  }

  private static BigDecimal amount(Value value) {
    try {
      return value.state() == Value.State.PRESENT ? new BigDecimal(value.text()) : BigDecimal.ZERO;
    } catch (NumberFormatException e) {
      throw new Rejection(Code.TARGET_REJECTED_ROW, "USEDELTA is given a value that is no number");
    }
  }

  private static boolean same(Value one, Value other) {
    return one.state() == other.state()
        && (one.state() != Value.State.PRESENT || Value.compare(one, other) == 0);
  }

  private Value value(Row row, int column) {
    return Value.of(row, column, columns().get(column).type().kind());
  }

  private Set<Integer> indexes(List<NamePattern> names) {
    return names.stream()
        .map(name -> ColumnNames.indexOf(name, columns(), feed.table()))
        .collect(toSet());
  }

  private List<Column> columns() {
    return feed.output().columns();
  }
}
