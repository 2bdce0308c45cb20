package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code e$_<target>}: the rejected rows, of every mapping that fills that target. */
final class ErrorTable {
  private static final List<String> OWN =
      List.of("err_check", "err_mapping", "err_time", "err_detail", "err_line");

  private final Warehouse db;
  private final SqlDialect sql;
  private final Binding binding;
  private final TableName name;
  private final String table;
  private final String mapping;

  ErrorTable(Warehouse db, Binding binding) {
    this.db = db;
    this.binding = binding;
    sql = db.sqlDialect();
    name = nameFor(binding.target().name(), sql);
    table = sql.quote(name);
    mapping = sql.literal(binding.params().name());
  }

  static TableName nameFor(TableName target, SqlDialect sql) {
    return new TableName(target.schema(), sql.fold("e$_") + target.name());
  }

  static boolean isOwn(String column) {
    return OWN.contains(column.toLowerCase(Locale.ROOT));
  }

  TableName name() {
    return name;
  }

  void create() {
    Tables.ensureCopy(
        db,
        name,
        binding.unchecked(sql),
        List.of(
            own("err_check", sql.text(WorkTable.LONGEST_REASON)),
            own("err_mapping", sql.text(WorkTable.LONGEST_REASON)),
            own("err_time", sql.timestamp()),
            own("err_detail", sql.text(WorkTable.LONGEST_DETAIL)),
            own("err_line", sql.number())),
        binding.key().columns());
  }

  private Field own(String column, String type) {
    return Field.of(sql.fold(column), type);
  }

  void clear() {
    db.update("delete from " + table + " where err_mapping = " + mapping);
  }

  /** Of the rows that have, in these columns, the values of a row of the other table. */
  void clear(String keys, List<String> columns) {
    db.update(
        sql.deleteFrom(
            table,
            keys,
            t -> sql.same(t, "s.", columns) + " and " + t + "err_mapping = " + mapping));
  }

  /** Takes the rows {@code t} whose work row {@code w} has a reason. */
  long add(String t, String w, String from) {
    List<String> columns =
        Stream.concat(binding.columns().stream(), OWN.stream().map(sql::fold)).toList();
    String rows =
        "select %s, %s, %s, %s, %s, %s from %s where %2$s is not null"
            .formatted(
                sql.list(t, binding.columns()),
                w + WorkTable.REASON,
                mapping,
                sql.now(),
                w + WorkTable.DETAIL,
                w + WorkTable.LINE,
                from);
    return db.update(sql.insert(table, columns, rows));
  }

  long count() {
    return db.count(table + " where err_mapping = " + mapping);
  }

  /** A query for these columns of the rows that were rejected for one of these reasons. */
  String rejectedFor(Collection<String> reasons, List<String> columns) {
    return "select %s from %s where err_mapping = %s and err_check in (%s)"
        .formatted(
            sql.list("", columns),
            table,
            mapping,
            reasons.stream().map(sql::literal).collect(Collectors.joining(", ")));
  }

  /** Whether a row {@code e} that was rejected for the reason meets the condition. */
  boolean has(String reason, String condition) {
    return db.count(
            "%s e where err_mapping = %s and err_check = %s and %s"
                .formatted(table, mapping, sql.literal(reason), condition))
        > 0;
  }
}
