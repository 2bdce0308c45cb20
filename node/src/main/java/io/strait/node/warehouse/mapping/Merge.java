package io.strait.node.warehouse.mapping;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.store.RunStore.Counts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The strategy INCREMENTAL. */
final class Merge implements KeyedWriter {
  private final Warehouse db;
  private final SqlDialect sql;
  private final Binding binding;
  private final WorkTable flow;
  private final Deletions deletions;
  private final String target;
  private final List<String> key;
  private final Exchanges exchanges;

  Merge(MappingSession session, WorkTable flow) {
    this.flow = flow;
    db = session.target();
    sql = db.sqlDialect();
    binding = session.binding();
    target = sql.quote(binding.target().name());
    key = binding.key().columns();
    deletions = new Deletions(session, flow);
    exchanges = new Exchanges(session, flow);
  }

  @Override
  public Deletions deletions() {
    return deletions;
  }

  @Override
  public Counts write(ErrorTable errors) {
    // Deletes come first to free unique values, unless rows of the table may have to let go of
    // them.
    boolean tree = binding.target().incoming().stream().anyMatch(Table.Reference::isToItself);
    Counts counts =
        tree
            ? insert().plus(update()).plus(delete(errors))
            : delete(errors).plus(update()).plus(insert());
    deletions.recordGiven();
    return counts;
  }

  private Counts insert() {
    return new Counts(
        Inserts.of(binding, flow, flow.goodAndAbsentFrom(target, key), Map.of()), 0, 0, 0);
  }

  private Counts update() {
    return new Counts(0, binding.updated().isEmpty() ? 0 : exchanges.around(this::update), 0, 0);
  }

  private long update(String table) {
    return db.update(
        sql.updateFrom(
            table,
            flow.table(),
            WorkTable.goodMatch(sql, key),
            taken(sql, binding.updated()),
            differs(sql, binding.updated())));
  }

  private Counts delete(ErrorTable errors) {
    return deletions.delete(errors, "", () -> deletions.deleteFrom(target));
  }

  /** The assignments of these columns from the row {@code s}. */
  static Map<String, String> taken(SqlDialect sql, List<Field> fields) {
    Map<String, String> values = new LinkedHashMap<>();
    fields.forEach(field -> values.put(field.name(), "s." + sql.quote(field.name())));
    return values;
  }

  /** The condition that the rows {@code t} and {@code s} differ in one of these columns. */
  static String differs(SqlDialect sql, List<Field> fields) {
    return fields.isEmpty()
        ? "1 = 0"
        : fields.stream()
            .map(
                field ->
                    sql.differ(
                        field, "t." + sql.quote(field.name()), "s." + sql.quote(field.name())))
            .collect(joining(" or ", "(", ")"));
  }
}
