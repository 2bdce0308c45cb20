package io.strait.node.warehouse.mapping;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Inserts checked rows into the target. */
final class Inserts {
  /**
   * Those rows {@code f} for which the condition holds, with these values in further columns.
   * Returns how many.
   */
  static long of(Binding binding, WorkTable flow, String condition, Map<String, String> further) {
    Warehouse db = flow.db();
    SqlDialect sql = db.sqlDialect();
    String target = sql.quote(binding.target().name());
    String values =
        Stream.concat(sql.each("f.", binding.columns()).stream(), further.values().stream())
            .collect(joining(", "));
    String insert =
        sql.insert(
            target,
            Stream.concat(binding.columns().stream(), further.keySet().stream()).toList(),
            "select %s from %s f where %s".formatted(values, flow.table(), condition));
    Optional<Table.Reference> tree =
        binding.parents().stream()
            .filter(
                link ->
                    link.isToItself() && binding.columns().containsAll(link.key().parentColumns()))
            .findFirst();
    if (tree.isEmpty() || sql.checksForeignKeysAtStatementEnd()) {
      return db.update(insert);
    }
    // The foreign key is checked after each row, so a tree goes in level by level.
    List<String> parent = sql.each("p.", tree.get().key().parentColumns());
    String notYet = " and not exists (select 1 from %s p where %s)";
    String remaining =
        insert
            + notYet.formatted(
                target, SqlDialect.equal(parent, sql.each("f.", tree.get().key().parentColumns())));
    String refers = SqlDialect.equal(parent, sql.each("f.", tree.get().key().columns()));
    String level =
        " and (%s or (%s) or exists (select 1 from %s p where %s))"
            .formatted(
                sql.each("f.", tree.get().key().columns()).stream()
                    .map(column -> column + " is null")
                    .collect(joining(" or ")),
                SqlDialect.equal(
                    sql.each("f.", tree.get().key().parentColumns()),
                    sql.each("f.", tree.get().key().columns())),
                target,
                refers);
    long inserted = 0;
    for (long more = db.update(remaining + level); more > 0; more = db.update(remaining + level)) {
      inserted += more;
    }
    return inserted + db.update(remaining);
  }

  private Inserts() {}
}
