package io.strait.node.warehouse.mapping;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.warehouse.Relation;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import java.util.List;
import java.util.Optional;

/** Inserts checked rows into the target. */
final class Inserts {
  /** Those rows {@code f} for which the condition holds. Returns how many. */
  static long of(Binding binding, WorkTable flow, String condition) {
    Warehouse db = flow.db();
    SqlDialect sql = db.sqlDialect();
    String target = sql.quote(binding.target().name());
    String insert =
        sql.insert(
            target,
            binding.columns(),
            "select %s from %s f where %s"
                .formatted(sql.list("f.", binding.columns()), flow.table(), condition));
    Optional<Relation.Link> tree =
        binding.parents().stream()
            .filter(
                link -> link.isToItself() && binding.columns().containsAll(link.parentColumns()))
            .findFirst();
    if (tree.isEmpty() || sql.checksForeignKeysAtStatementEnd()) {
      return db.update(insert);
    }
    // The foreign key is checked after each row, so a tree goes in level by level.
    List<String> parent = sql.each("p.", tree.get().parentColumns());
    String notYet = " and not exists (select 1 from %s p where %s)";
    String remaining =
        insert
            + notYet.formatted(
                target, SqlDialect.equal(parent, sql.each("f.", tree.get().parentColumns())));
    String refers = SqlDialect.equal(parent, sql.each("f.", tree.get().columns()));
    String level =
        " and (%s or (%s) or exists (select 1 from %s p where %s))"
            .formatted(
                sql.each("f.", tree.get().columns()).stream()
                    .map(column -> column + " is null")
                    .collect(joining(" or ")),
                SqlDialect.equal(
                    sql.each("f.", tree.get().parentColumns()),
                    sql.each("f.", tree.get().columns())),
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
