package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets rows take over each other's unique values. A server that checks after each row of an update
 * would refuse that, so a row whose value another wants first gets out of the way: it is set to
 * NULL there, or else leaves the target until the update is done.
 */
final class Exchanges {
  private final Warehouse db;
  private final SqlDialect sql;
  private final Binding binding;
  private final WorkTable flow;
  private final String target;
  private final List<String> key;
  private final List<Field> kept;
  private final @Nullable String aside;

  Exchanges(MappingSession session, WorkTable flow) {
    this.flow = flow;
    db = session.target();
    sql = db.sqlDialect();
    binding = session.binding();
    target = sql.quote(binding.target().name());
    key = binding.key().columns();
    kept = binding.target().fields().stream().filter(field -> !field.generated()).toList();
    aside =
        binding.otherKeys().isEmpty()
            ? null
            : db.createWork(session.workName("aside"), kept, List.of());
  }

  /** Runs the update, which is given a table with the target's columns and returns a count. */
  long around(ToLongFunction<String> update) {
    if (aside == null) {
      return update.applyAsLong(target);
    }
    long left = 0;
    for (Table.Index unique : binding.otherKeys()) {
      String wanted =
          "exists (select 1 from %s n where %s and not (%s))"
              .formatted(
                  flow.good(Stream.concat(key.stream(), unique.columns().stream()).toList()),
                  sql.same("n.", "t.", unique.columns()),
                  sql.same("n.", "t.", key));
      String on = WorkTable.goodMatch(sql, key);
      Optional<Field> nullable =
          binding.fields(unique.columns()).stream()
              .filter(field -> !field.notNull() && binding.updated().contains(field))
              .findFirst();
      if (nullable.isPresent()) {
        db.update(
            sql.updateFrom(
                target, flow.table(), on, Map.of(nullable.get().name(), "null"), wanted));
      } else if (binding.target().incoming().isEmpty()) {
        String rows =
            "select %s from %s s join %s t on %s where %s"
                .formatted(sql.list("t.", Field.names(kept)), flow.table(), target, on, wanted);
        if (db.update(sql.insert(aside, Field.names(kept), rows)) > 0) {
          left += db.update(sql.deleteFrom(target, aside, t -> sql.same(t, "s.", key)));
        }
      }
    }
    long updated = update.applyAsLong(target);
    if (left > 0) {
      updated += update.applyAsLong(aside);
      db.update(
          sql.insert(
              target,
              Field.names(kept),
              "select " + sql.list("", Field.names(kept)) + " from " + aside));
    }
    return updated;
  }
}
