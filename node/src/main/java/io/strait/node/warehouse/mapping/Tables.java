package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the tables that a mapping keeps. Another process may be making the same one. */
final class Tables {
  /** Returns whether it was missing. */
  static boolean ensure(Warehouse db, TableName table, String definition) {
    if (db.describe(table).isPresent()) {
      return false;
    }
    try {
      db.create(table, definition);
      return true;
    } catch (Fault fault) {
      db.rollback();
      if (db.describe(table).isEmpty()) {
        throw fault.needsOperator() ? fault.at("That was in creating " + table + ".") : fault;
      }
      return false;
    }
  }

  /** For a table with columns of the target's, which follow those as they are added or retyped. */
  static void ensureCopy(
      Warehouse db, TableName table, List<Field> copied, List<Field> own, List<String> indexed) {
    SqlDialect sql = db.sqlDialect();
    String quoted = sql.quote(table);
    List<Field> all = Stream.concat(copied.stream(), own.stream()).toList();
    if (ensure(db, table, sql.define(all))) {
      if (!indexed.isEmpty()) {
        db.update(sql.index("strait_" + OwnNames.digest(table), quoted, indexed));
      }
    } else {
      Table now = db.describe(table).orElseThrow();
      for (Field field : all) {
        Optional<Field> there = now.field(field.name());
        if (there.isEmpty()) {
          db.update("alter table " + quoted + " add " + sql.define(List.of(field)));
        } else if (copied.contains(field) && !there.get().declared().equals(field.declared())) {
          retype(db, table, field);
        }
      }
    }
    db.commit();
  }

  private static void retype(Warehouse db, TableName table, Field field) {
    try {
      db.update(db.sqlDialect().retype(db.sqlDialect().quote(table), field));
    } catch (Fault fault) {
      throw fault.needsOperator()
          ? fault.at(
              "Column %s of %s must become %s, as the target's has."
                  .formatted(field.name(), table, field.declared()))
          : fault;
    }
  }

  private Tables() {}
}
