package io.strait.node.connector.mysql.capture.ddl;

import io.strait.persistence.change.TableName;
import java.util.List;

/** Reads CREATE TABLE. */
public final class CreateTable {
  /** What SHOW CREATE TABLE gives. */
  public static SourceTable shown(SqlText sql, TableName name) {
    sql.expect("create", "table");
    sql.table();
    return parse(sql, name, Dialect.BINARY);
  }

  /** From after the table's name. */
  static SourceTable parse(SqlText sql, TableName name, String schemaCollation) {
    TableDraft table =
        new TableDraft(
            new SourceTable(
                0,
                name,
                List.of(),
                List.of(),
                List.of(),
                schemaCollation,
                SourceTable.INNODB,
                0,
                null));
    int elements = sql.place();
    sql.skip();
    // First, since the columns take their character set from these.
    do {
      options(sql, table);
    } while (sql.take(","));
    sql.goTo(elements);
    elements(sql, table);
    return table.build();
  }

  static void elements(SqlText sql, TableDraft table) {
    sql.expect("(");
    do {
      if (ConstraintParser.isNext(sql)) {
        ConstraintParser.parse(sql, table);
      } else {
        table.add(ColumnParser.parse(sql, table));
      }
    } while (sql.take(","));
    sql.expect(")");
  }

  /** Up to the next comma. */
  static void options(SqlText sql, TableDraft table) {
    String charset = "";
    String collation = "";
    while (!sql.isAtEndOfClause()) {
      if (sql.take("character", "set") || sql.take("char", "set") || sql.take("charset")) {
        charset = value(sql);
      } else if (sql.take("collate")) {
        collation = value(sql);
      } else if (sql.take("engine")) {
        table.setEngine(value(sql));
      } else if (sql.take("with", "system", "versioning")) {
        table.setRowEnd(SourceTable.IMPLICIT_PERIOD.get(1));
      } else if (sql.isAtAny("select", "as", "values", "table") || sql.isAt("(", "select")) {
        throw new NotUnderstood("rows that the log lacks");
      } else {
        sql.skip();
      }
    }
    table.setCollation(sql.dialect().collation(charset, collation, table.collation()));
  }

  private static String value(SqlText sql) {
    sql.take("=");
    return Dialect.canonical(sql.name());
  }

  private CreateTable() {}
}
