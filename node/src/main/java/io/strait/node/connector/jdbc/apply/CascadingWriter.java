package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.apply.OwnCascades.Effect;
import io.strait.node.connector.jdbc.apply.RowPlan.Binding;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Reference;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Writes a table at either end of a foreign key that cascades on the target, a row at a time. */
final class CascadingWriter implements TableWriter {
  private final JdbcTableWriter plain;
  private final RowPlan plan;
  private final RowValues values;
  private final OwnCascades cascades;
  private final TableName stored;

  CascadingWriter(JdbcTableWriter plain, RowPlan plan, OwnCascades cascades) {
    this.plain = plain;
    this.plan = plan;
    this.cascades = cascades;
    values = new RowValues(plan);
    stored = plan.table().name();
  }

  @Override
  public int delete(List<Row> identities) {
    return identities.stream().mapToInt(this::delete).sum();
  }

  private int delete(Row identity) {
    IntSupplier delete = () -> plain.delete(List.of(identity));
    int met =
        plan.table().incoming().stream().anyMatch(Reference::actsOnDelete)
            ? counted(identity, List.of(), delete)
            : delete.getAsInt();
    Optional<Effect> done =
        cascades.awaitedIn(stored).stream()
            .filter(effect -> met == 0 && effect.deletes())
            .findFirst();
    done.ifPresent(cascades::confirm);
    return done.isPresent() ? 1 : met;
  }

  @Override
  public int update(List<Update> updates) {
    return updates.stream().mapToInt(this::update).sum();
  }

  private int update(Update update) {
    Row after = update.values().filledFrom(update.identity());
    Optional<Effect> done =
        cascades.awaitedIn(stored).stream()
            .filter(
                effect ->
                    !effect.deletes() && isDoneBy(effect.by().key(), update.identity(), after))
            .findFirst();
    if (done.isPresent()) {
      // The source may have changed other columns with it.
      int met = plain.update(List.of(new Update(after, update.values(), false)));
      cascades.confirm(done.get());
      return met;
    }
    List<String> changed =
        plan.table().incoming().stream()
            .map(Reference::key)
            .filter(key -> key.onUpdate() != ForeignKey.Action.NO_ACTION)
            .flatMap(key -> bindings(key.parentColumns()).stream())
            .filter(
                column ->
                    after.lengthAt(after.field(column.index())) != Row.ABSENT
                        && !plain.staysIn(List.of(update), column))
            .map(Binding::name)
            .toList();
    IntSupplier write = () -> plain.update(List.of(update));
    return changed.isEmpty() ? write.getAsInt() : counted(update.identity(), changed, write);
  }

  /**
   * Whether the key's columns have their new values already, and had others as far as the log says.
   */
  private boolean isDoneBy(ForeignKey key, Row before, Row after) {
    List<Binding> columns = bindings(key.columns());
    int[] places = columns.stream().mapToInt(Binding::index).toArray();
    if (columns.stream().allMatch(column -> column.source().identifying())
        && before.select(places).equals(after.select(places))) {
      return false;
    }
    return plain
        .current(after)
        .filter(row -> row.select(places).equals(values.text(after).select(places)))
        .isPresent();
  }

  private List<Binding> bindings(List<String> columns) {
    return plan.columns().stream().filter(column -> columns.contains(column.name())).toList();
  }

  private int counted(Row identity, List<String> changed, IntSupplier change) {
    return plain
        .conditionOf(identity)
        .map(row -> cascades.around(stored, row, changed, change))
        .orElse(0);
  }

  /** No changes of the children follow such a change, so none is awaited. */
  @Override
  public TableWriter cascading(List<Cascade> setOff) {
    return plain.cascading(setOff);
  }

  @Override
  public void insert(List<Row> rows) {
    plain.insert(rows);
  }

  @Override
  public TableName table() {
    return plain.table();
  }

  @Override
  public int[] matchColumns() {
    return plain.matchColumns();
  }

  @Override
  public boolean isKeyed() {
    return plain.isKeyed();
  }

  @Override
  public boolean needsOrder() {
    return true;
  }

  @Override
  public Optional<Row> current(Row identity) {
    return plain.current(identity);
  }

  @Override
  public String describeKey(Row identity) {
    return plain.describeKey(identity);
  }

  @Override
  public Optional<String> blame(Row row) {
    return plain.blame(row);
  }
}
