package io.strait.node.warehouse.mapping;

import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import java.util.List;
import java.util.stream.Stream;

/** A work table whose rows can be marked with a reason why they must not reach the target. */
record WorkTable(Warehouse db, String table) {
  static final String REASON = "strait_reason";
  static final int LONGEST_REASON = 200;

  /** The value that did not fit, or the text that was no row. */
  static final String DETAIL = "strait_detail";

  static final int LONGEST_DETAIL = 400;

  /** Where the row begins in its file. */
  static final String LINE = "strait_line";

  static WorkTable create(Warehouse db, String name, List<Field> fields, List<String> key) {
    return new WorkTable(db, db.createWork(name, withLine(db, fields), key));
  }

  /** The fields, and after them the reason and its detail. */
  static List<Field> withReason(Warehouse db, List<Field> fields) {
    SqlDialect sql = db.sqlDialect();
    return Stream.concat(
            fields.stream(),
            Stream.of(
                db.textField(sql.fold(REASON), LONGEST_REASON),
                db.textField(sql.fold(DETAIL), LONGEST_DETAIL)))
        .toList();
  }

  /** The same, and last the line. */
  static List<Field> withLine(Warehouse db, List<Field> fields) {
    return Stream.concat(
            withReason(db, fields).stream(), Stream.of(db.numberField(db.sqlDialect().fold(LINE))))
        .toList();
  }

  static String unmarked(String prefix) {
    return prefix + REASON + " is null";
  }

  /** Joins {@code t} to the unmarked rows {@code s}. A MERGE fails if several match one row. */
  static String goodMatch(SqlDialect sql, List<String> key) {
    return sql.same("t.", "s.", key) + " and " + unmarked("s.");
  }

  /** A row keeps its first reason. In the condition it is {@code w}. */
  long mark(String reason, String condition) {
    return mark(reason, "w", condition);
  }

  long mark(String reason, String alias, String condition) {
    SqlDialect sql = db.sqlDialect();
    return db.update(
        sql.update(
            table,
            alias,
            REASON + " = " + sql.literal(reason),
            unmarked("") + " and (" + condition + ")"));
  }

  /**
   * These columns of the unmarked rows, in a form that MySQL allows within an update of the table.
   */
  String good(List<String> columns) {
    return "(select distinct %s from %s where %s)"
        .formatted(
            db.sqlDialect().list("", columns.stream().distinct().toList()), table, unmarked(""));
  }

  /** The condition that a row {@code f} is unmarked, and that the other table lacks its key. */
  String goodAndAbsentFrom(String other, List<String> key) {
    return unmarked("f.")
        + " and not exists (select 1 from %s t where %s)"
            .formatted(other, db.sqlDialect().same("t.", "f.", key));
  }
}
