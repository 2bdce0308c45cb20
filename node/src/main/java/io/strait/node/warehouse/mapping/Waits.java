package io.strait.node.warehouse.mapping;

import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;

/** The rows by which WAIT and RUN ask a mapping for a pass. That pass deletes them. */
final class Waits {
  record Wait(String id, boolean whole) {}

  private final Warehouse db;
  private final String table;
  private final String mapping;

  Waits(Warehouse db, OwnNames names) {
    this.db = db;
    SqlDialect sql = db.sqlDialect();
    TableName name = db.own("mapping_wait");
    Tables.ensure(
        db,
        name,
        "mapping_id %1$s not null, wait_id %1$s not null, whole %2$s not null, primary key (mapping_id, wait_id)"
            .formatted(sql.text(40), sql.number()));
    table = sql.quote(name);
    mapping = names.id();
  }

  void add(Wait wait) {
    db.call(
        open ->
            Sql.update(
                open,
                "insert into " + table + " values (?, ?, ?)",
                mapping,
                wait.id(),
                wait.whole() ? 1 : 0));
  }

  List<Wait> all() {
    return db.call(
        open ->
            Sql.list(
                open,
                "select wait_id, whole from " + table + " where mapping_id = ?",
                row -> new Wait(row.getString(1), row.getInt(2) == 1),
                mapping));
  }

  void remove(Wait wait) {
    db.call(
        open ->
            Sql.update(
                open,
                "delete from " + table + " where mapping_id = ? and wait_id = ?",
                mapping,
                wait.id()));
  }
}
