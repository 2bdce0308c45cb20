package io.strait.node.apply.jdbc;

import io.strait.node.postgres.PostgresTypes;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.schema.NewTable;
import io.strait.node.types.NativeColumn;
import io.strait.node.types.NewType;
import io.strait.node.types.Storage;
import io.strait.node.types.TypeTable;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one source table fit one target table.
 *
 * @param columns what is written, in the source's order
 * @param match the columns that find a row
 * @param keyed whether they are a key of the target
 */
record RowPlan(
    TableDefinition source,
    TargetTable table,
    List<Binding> columns,
    List<Binding> match,
    boolean keyed) {

  /** A source column, at its place in the rows, and the target column that it fills. */
  record Binding(int index, Column source, Slot slot, Function<String, Object> conversion) {
    String name() {
      return slot.column().name();
    }
  }

  private static final String RESTART = ", then START the replicat.";

  /** Refuses a table that cannot take the source's rows exactly. */
  static RowPlan of(
      TableDefinition source,
      TargetTable table,
      @Nullable TableDefinition earlier,
      Writing writing) {
    Dialect dialect = writing.dialect();
    List<Binding> columns = new ArrayList<>();
    for (int index = 0; index < source.columns().size(); index++) {
      Column column = source.columns().get(index);
      NativeColumn target = counterpart(column.name(), source, table).orElse(null);
      if (target == null && !column.generated()) {
        throw missing(source, column, table, dialect);
      } else if (target == null || (target.generated() && column.generated())) {
        continue;
      } else if (target.generated()
          || (column.generated() && source.engine().equals(PostgresTypes.ENGINE))) {
        throw generatedOnOneSide(source, column.name(), table);
      }
      Storage storage = dialect.storage(target, source.engine());
      Slot slot = new Slot(target, writing.vendor().quote(target.name()), storage);
      columns.add(new Binding(index, column, slot, storage.from(column)));
    }
    for (String unlogged : source.unlogged()) {
      if (counterpart(unlogged, source, table).filter(plain -> !plain.generated()).isPresent()) {
        throw generatedOnOneSide(source, unlogged, table);
      }
    }
    if (earlier != null) {
      refuseLostColumns(source, table, earlier);
    }
    List<Binding> identifying =
        columns.stream().filter(each -> each.source().identifying()).toList();
    for (List<String> key : table.keys()) {
      List<Binding> match = identifying.stream().filter(each -> key.contains(each.name())).toList();
      if (match.size() == key.size()
          && match.stream().noneMatch(each -> each.slot().storage().comparand().isEmpty())) {
        return new RowPlan(source, table, columns, match, true);
      }
    }
    return new RowPlan(source, table, columns, identifying, false);
  }

  /** A column in another letter case will do, unless the source has that name too. */
  private static Optional<NativeColumn> counterpart(
      String name, TableDefinition source, TargetTable table) {
    return table
        .column(name)
        .filter(
            found ->
                found.name().equals(name)
                    || source.columns().stream()
                        .noneMatch(other -> other.name().equals(found.name())));
  }

  /** A column that the source has dropped would keep stale values. */
  private static void refuseLostColumns(
      TableDefinition source, TargetTable table, TableDefinition earlier) {
    for (Column column : earlier.columns()) {
      if (!column.generated()
          && source.columns().stream().noneMatch(now -> now.name().equalsIgnoreCase(column.name()))
          && table.column(column.name()).isPresent()) {
        throw new Fault(
            Code.SCHEMA_CHANGED,
            "Column %s of %s was dropped on the source, but not in the target's %s."
                .formatted(TableName.readable(column.name()), source.name(), table.name()),
            "Drop it there too, or rename it to keep its old values" + RESTART);
      }
    }
  }

  private static Fault missing(
      TableDefinition source, Column column, TargetTable table, Dialect dialect) {
    NewType type = dialect.spelling().types().create(column, source.engine(), TypeTable.Room.AMPLE);
    String add =
        dialect
            .spelling()
            .addColumn(table, new NewTable.NewColumn(column.name(), type, false, ""), null, null)
            .get(0);
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Column %s of %s was added or renamed on the source, but not in the target's %s."
            .formatted(TableName.readable(column.name()), source.name(), table.name()),
        "Make the same change on the target, with any DEFAULT that it had, for example "
            + add
            + RESTART);
  }

  private static Fault generatedOnOneSide(
      TableDefinition source, String column, TargetTable table) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        "Column %s is generated in only one of the source's %s and the target's %s, so its values could differ."
            .formatted(TableName.readable(column), source.name(), table.name()),
        "Make it generated on both, or on neither" + RESTART);
  }
}
