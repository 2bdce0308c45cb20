package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.types.SourceTraits;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which columns of a SQL target's table a source's rows fill, and refuses a table that has
 * not followed a change to its source's columns. Such a change rewrites old rows with nothing in
 * the log, so going on would leave them stale.
 *
 * <p>It shows only in how the rows' definition differs from the earlier one. That does not tell the
 * DEFAULT or USING that the source applied, so a remedy either keeps the old values or reloads.
 */
public final class ColumnGuard {
  /** The target's table. Its statements are for the operator to run. */
  public interface Table {
    TableName name();

    /** In the table's order. */
    List<String> columns();

    /** The name of the column that a source column of this name goes to. */
    Optional<String> counterpart(String column);

    boolean isGenerated(String column);

    /** Whether its counterpart has the type that the target would give this source column. */
    boolean hasTypeOf(Column column);

    String add(Column column);

    String retype(Column column);

    String rename(String column, String to);

    String drop(String column);
  }

  private static final String RESTART = ", then START the replicat.";

  private final TableDefinition source;
  private final List<Column> before;
  private final Table target;

  /**
   * Returns the places, in the source's rows, of the columns that fill their counterparts.
   *
   * @param earlier the definition with which the table was last written
   */
  public static int[] filledColumns(
      TableDefinition source, @Nullable TableDefinition earlier, Table target) {
    ColumnGuard guard =
        new ColumnGuard(source, earlier == null ? List.of() : earlier.columns(), target);
    guard.refuseMissing();
    guard.refuseLost();
    guard.refuseRetyped();
    guard.refuseReordered();
    guard.refuseGeneratedOnOneSide();
    return IntStream.range(0, source.columns().size())
        .filter(place -> guard.isWritten(source.columns().get(place)))
        .toArray();
  }

  private ColumnGuard(TableDefinition source, List<Column> before, Table target) {
    this.source = source;
    this.target = target;
    this.before = before.stream().filter(this::isWritten).toList();
  }

  private void refuseMissing() {
    List<Column> missing =
        written().stream().filter(column -> target.counterpart(column.name()).isEmpty()).toList();
    if (missing.isEmpty()) {
      return;
    }
    Column column = missing.get(0);
    String name = TableName.readable(column.name());
    List<String> lost = lost();
    String adding =
        "run %s, then %s, which fills the old rows, and START the replicat."
            .formatted(target.add(column), reload());
    if (lost.isEmpty()) {
      throw changed(
          "Column %s of %s was added or renamed on the source, but not in the target's %s."
              .formatted(name, source.name(), target.name()),
          "If you left it out of the target on purpose, name it in COLSEXCEPT of the TABLE statement,"
              + " or give the MAP a COLMAP (USEDEFAULTS). To replicate it, "
              + adding);
    }
    throw changed(
        "Column %s of %s was added or renamed on the source, but not in the target's %s, which still has %s."
            .formatted(name, source.name(), target.name(), readable(lost)),
        "Find out which happened on the source. If %s was renamed to %s, keep its values with %s%s If %s is new, %s"
            .formatted(
                TableName.readable(lost.get(0)) + (lost.size() > 1 ? ", say," : ""),
                name,
                target.rename(lost.get(0), column.name()),
                RESTART,
                name,
                adding));
  }

  private void refuseLost() {
    for (String column : lost()) {
      throw changed(
          "Column %s of %s no longer arrives: it was dropped on the source, or COLS or COLSEXCEPT now leaves it out. The target's %s still holds its old values."
              .formatted(TableName.readable(column), source.name(), target.name()),
          "Rename it to keep them, or run "
              + target.drop(column)
              + ", then "
              + (isAnyNew()
                  ? reload() + ", in case it was renamed to a column that is new, and "
                  : "")
              + "START the replicat.");
    }
  }

  /** A type that the operator chose for the target stays through a mere change of length. */
  private void refuseRetyped() {
    for (Column now : written()) {
      Column was = earlier(now.name()).orElse(now);
      if (now.isComputed() || was.isComputed() || isSameType(was, now)) {
        continue;
      }
      boolean hasOld = target.hasTypeOf(was);
      boolean hasNew = target.hasTypeOf(now);
      boolean otherKind = was.type().kind() != now.type().kind();
      String what =
          "Column %s of %s has a new type on the source"
              .formatted(TableName.readable(now.name()), source.name());
      if (hasOld && !hasNew) {
        throw changed(
            what + ", but not in the target's " + target.name() + ".",
            "Run %s, then %s, since the source may have changed the old values too, and START the replicat."
                .formatted(target.retype(now), reload()));
      } else if (otherKind && (hasOld || !hasNew)) {
        throw changed(
            what + ", which may have changed its old values.",
            "Make sure that the column of %s can hold the new type, then %s and START the replicat."
                .formatted(target.name(), reload()));
      }
    }
  }

  /** A column that was dropped and added again, or took another's name, shows only in the order. */
  private void refuseReordered() {
    List<String> now =
        onTarget(written().stream().filter(c -> earlier(c.name()).isPresent()).toList());
    List<String> old = onTarget(before).stream().filter(now::contains).toList();
    if (!now.equals(old) && target.columns().stream().filter(old::contains).toList().equals(old)) {
      throw changed(
          "Columns of %s were dropped and added again, or exchanged their names, on the source but not in the target's %s."
              .formatted(source.name(), target.name()),
          "Make the same change on the target, so that their order is %s. Then %s and START the replicat."
              .formatted(readable(now), reload()));
    }
  }

  private void refuseGeneratedOnOneSide() {
    Stream<String> logged =
        source.columns().stream()
            .filter(column -> isWritten(column) != hasPlainCounterpart(column.name()))
            .map(Column::name);
    Stream<String> unlogged = source.unlogged().stream().filter(this::hasPlainCounterpart);
    for (String column : Stream.concat(logged, unlogged).toList()) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED,
          "Column %s is generated in only one of the source's %s and the target's %s, so its values could differ."
              .formatted(TableName.readable(column), source.name(), target.name()),
          "Declare it on the target as it is on the source" + RESTART);
    }
  }

  /** A plain column can take a generated one's values, if the source logs them. */
  private boolean isWritten(Column column) {
    return !column.generated()
        || (SourceTraits.logsGeneratedColumns(source.engine())
            && hasPlainCounterpart(column.name()));
  }

  private boolean hasPlainCounterpart(String column) {
    return target.counterpart(column).filter(there -> !target.isGenerated(there)).isPresent();
  }

  /** The target's columns that the source's rows no longer fill. */
  private List<String> lost() {
    List<String> filled = onTarget(source.columns());
    return onTarget(before).stream().filter(column -> !filled.contains(column)).toList();
  }

  private boolean isAnyNew() {
    return written().stream().anyMatch(column -> earlier(column.name()).isEmpty());
  }

  private List<Column> written() {
    return source.columns().stream().filter(this::isWritten).toList();
  }

  private Optional<Column> earlier(String name) {
    return before.stream().filter(column -> column.name().equals(name)).findFirst();
  }

  private List<String> onTarget(List<Column> columns) {
    return columns.stream().flatMap(column -> target.counterpart(column.name()).stream()).toList();
  }

  private String reload() {
    return "RELOAD the replicat with TABLE " + source.name();
  }

  private static boolean isSameType(Column one, Column other) {
    return one.typeName().equals(other.typeName()) && one.typeModifier() == other.typeModifier();
  }

  private static String readable(List<String> columns) {
    return columns.stream().map(TableName::readable).collect(joining(", "));
  }

  private static Fault changed(String what, String fix) {
    return new Fault(Code.SCHEMA_CHANGED, what, fix);
  }
}
