package io.strait.node.connector.mysql.capture.ddl;

import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.TableName;
import java.util.List;

/** Reads the indexes and constraints that stand beside a table's columns. */
final class ConstraintParser {
  private static final Index.Part EXPRESSION = new Index.Part("", 0);

  static boolean isNext(SqlText sql) {
    return sql.isAtAny(
            "constraint",
            "primary",
            "unique",
            "foreign",
            "check",
            "index",
            "key",
            "fulltext",
            "spatial")
        || sql.isAt("period", "for")
        || sql.isAt("vector", "index")
        || sql.isAt("vector", "key");
  }

  static void parse(SqlText sql, TableDraft table) {
    String name = "";
    boolean ifNew = false;
    if (sql.take("constraint")) {
      ifNew = sql.take("if", "not", "exists");
      name = sql.isAtAny("primary", "unique", "foreign", "check") ? "" : sql.name();
    }
    if (sql.take("foreign", "key")) {
      ifNew |= sql.take("if", "not", "exists");
      String index = sql.isAt("(") ? "" : sql.name();
      ForeignKey key =
          reference(
              sql,
              table,
              name.isEmpty() && sql.dialect().mariaDb() ? index : name,
              sql.list(sql::name));
      if (!ifNew || !table.hasForeignKey(key.name())) {
        table.add(key);
      }
    } else if (sql.isAtAny("primary", "unique", "index", "key")) {
      Index.Role role =
          sql.take("primary")
              ? Index.Role.PRIMARY
              : sql.take("unique") ? Index.Role.UNIQUE : Index.Role.PLAIN;
      sql.takeAny("index", "key");
      ifNew |= sql.take("if", "not", "exists");
      index(sql, table, sql.isAtAny("(", "using") ? name : sql.name(), role, ifNew);
    }
    sql.skipRestOfClause();
  }

  /** From anywhere before its list of columns. */
  static void index(SqlText sql, TableDraft table, String name, Index.Role role, boolean ifNew) {
    while (!sql.isAt("(")) {
      sql.skip();
    }
    List<Index.Part> parts = sql.list(() -> part(sql));
    String likelyName =
        role == Index.Role.PRIMARY ? "PRIMARY" : name.isEmpty() ? parts.get(0).column() : name;
    if (!parts.contains(EXPRESSION) && !(ifNew && table.hasIndex(likelyName))) {
      table.add(name, role, parts);
    }
  }

  static ForeignKey reference(SqlText sql, TableDraft table, String name, List<String> columns) {
    sql.expect("references");
    TableName parent = sql.table(table.name().schema());
    List<String> referred = sql.isAt("(") ? sql.list(sql::name) : columns;
    ForeignKey.Action onDelete = ForeignKey.Action.NO_ACTION;
    ForeignKey.Action onUpdate = ForeignKey.Action.NO_ACTION;
    while (true) {
      if (sql.take("match")) {
        sql.skip();
      } else if (sql.take("on", "delete")) {
        onDelete = action(sql);
      } else if (sql.take("on", "update")) {
        onUpdate = action(sql);
      } else {
        return new ForeignKey(
            name.isEmpty() ? table.nextForeignKeyName() : name,
            columns,
            parent,
            referred,
            onDelete,
            onUpdate);
      }
    }
  }

  /** InnoDB takes SET DEFAULT for RESTRICT. */
  private static ForeignKey.Action action(SqlText sql) {
    if (sql.take("cascade")) {
      return ForeignKey.Action.CASCADE;
    } else if (sql.take("set", "null")) {
      return ForeignKey.Action.SET_NULL;
    } else if (sql.take("restrict") || sql.take("no", "action") || sql.take("set", "default")) {
      return ForeignKey.Action.NO_ACTION;
    }
    throw sql.unexpected();
  }

  private static Index.Part part(SqlText sql) {
    Index.Part part = EXPRESSION;
    if (!sql.isAt("(") && !sql.peek(1).word().equals("without")) {
      part = new Index.Part(sql.name(), sql.isAt("(") ? sql.list(sql::number).get(0) : 0);
    }
    sql.skipRestOfClause();
    return part;
  }

  private ConstraintParser() {}
}
