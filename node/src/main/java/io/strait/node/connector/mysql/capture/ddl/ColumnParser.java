package io.strait.node.connector.mysql.capture.ddl;

import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one column's definition, and adds the keys in it to the table. */
final class ColumnParser {
  private final SqlText sql;
  private final TableDraft table;
  private final String name;
  private final TypeParser type;
  private final List<String> attributes = new ArrayList<>();
  private Function<ColumnType, DefaultValue> byDefault = any -> DefaultValue.NONE;
  private String defaultSql = "";
  private @Nullable Boolean notNull;
  private boolean generated;
  private boolean numbered;

  static SourceColumn parse(SqlText sql, TableDraft table) {
    return new ColumnParser(sql, table).column();
  }

  private ColumnParser(SqlText sql, TableDraft table) {
    this.sql = sql;
    this.table = table;
    name = sql.name();
    boolean serial = sql.isAt("serial");
    type = new TypeParser(sql);
    if (serial) {
      serial();
    }
  }

  private SourceColumn column() {
    while (!sql.isAtEndOfClause() && !sql.isAtAny("first", "after", "partition", "remove")) {
      int start = sql.place();
      if (takePeriod()) {
        notNull = true;
      } else if (takeFormula()) {
        attributes.add(0, sql.requotedSince(start));
      } else if (takeKeptAttribute()) {
        attributes.add(sql.since(start));
      } else if (!type.takeAttribute() && !takeConstraint() && !takeTrifle()) {
        throw sql.unexpected();
      }
    }
    ColumnType resolved = type.type(table.collation());
    DefaultValue value = byDefault.apply(resolved);
    if (resolved.base() == BaseType.TIMESTAMP
        && defaultSql.isEmpty()
        && !Boolean.FALSE.equals(notNull)) {
      // It depends on explicit_defaults_for_timestamp.
      value = DefaultValue.EXPRESSION;
    } else if (resolved.base() == BaseType.JSON
        && !sql.dialect().mariaDb()
        && value.kind() != Alteration.SetDefault.Kind.NONE) {
      value = DefaultValue.EXPRESSION;
    }
    if (resolved.base().family() == BaseType.Family.BYTES
        && value.kind() == Alteration.SetDefault.Kind.CONSTANT) {
      // MariaDB shows the bytes as they are.
      attributes.add(0, "DEFAULT x'" + value.constant().substring(2) + "'");
    } else if (!defaultSql.isEmpty() && !defaultSql.equalsIgnoreCase("default null")) {
      attributes.add(0, defaultSql);
    }
    return new SourceColumn(
        name,
        resolved,
        Boolean.TRUE.equals(notNull) || numbered,
        value,
        generated,
        numbered,
        String.join(" ", attributes));
  }

  /** Such a column is a plain one to a target, since the log has its values. */
  private boolean takePeriod() {
    if (!sql.take("generated", "always", "as", "row") && !sql.take("as", "row")) {
      return false;
    }
    if (type.type(table.collation()).base() != BaseType.TIMESTAMP) {
      throw new NotUnderstood("system versioning by transaction, whose changes the log lacks");
    } else if (sql.next().word().equals("end")) {
      table.setRowEnd(name);
    }
    return true;
  }

  private boolean takeFormula() {
    if (!sql.take("generated", "always", "as") && !sql.take("as")) {
      return false;
    }
    generated = true;
    sql.skip();
    sql.takeAny("virtual", "stored", "persistent");
    return true;
  }

  private boolean takeKeptAttribute() {
    if (sql.take("auto_increment")) {
      numbered = true;
    } else if (sql.take("on", "update")) {
      sql.skip();
      if (sql.isAt("(")) {
        sql.skip();
      }
    } else if (sql.takeAny("comment", "srid")) {
      sql.skip();
    } else {
      return sql.take("invisible");
    }
    return true;
  }

  private boolean takeConstraint() {
    int start = sql.place();
    if (sql.take("not", "null")) {
      notNull = true;
    } else if (sql.take("null")) {
      notNull = false;
    } else if (sql.take("default")) {
      byDefault = DefaultValue.parse(sql);
      defaultSql = sql.since(start);
    } else if (sql.take("serial", "default", "value")) {
      serial();
    } else if (sql.take("primary", "key") || sql.take("key")) {
      index(Index.Role.PRIMARY);
    } else if (sql.take("unique")) {
      sql.take("key");
      index(Index.Role.UNIQUE);
    } else if (sql.isAt("references") && sql.dialect().mariaDb()) {
      // Whether MySQL heeds it depends on the version.
      table.add(ConstraintParser.reference(sql, table, "", List.of(name)));
    } else if (sql.take("check")) {
      if (sql.isAt("(", "json_valid", "(")
          && sql.peek(4).word().equals(")")
          && sql.peek(5).word().equals(")")) {
        type.noteJsonCheck();
      }
      sql.skip();
    } else {
      return false;
    }
    return true;
  }

  private boolean takeTrifle() {
    if (sql.takeAny(
            "column_format",
            "storage",
            "ref_system_id",
            "engine_attribute",
            "secondary_engine_attribute")
        || sql.take("compressed", "=")) {
      sql.take("=");
      sql.skip();
      return true;
    }
    return sql.takeAny("compressed", "visible", "enforced")
        || sql.take("not", "enforced")
        || sql.take("not", "secondary")
        || sql.take("without", "system", "versioning");
  }

  private void serial() {
    numbered = true;
    index(Index.Role.UNIQUE);
  }

  private void index(Index.Role role) {
    table.add("", role, List.of(new Index.Part(name, 0)));
  }
}
