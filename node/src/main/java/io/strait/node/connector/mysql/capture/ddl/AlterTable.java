package io.strait.node.connector.mysql.capture.ddl;

import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Reads ALTER TABLE, from after the table's name. */
final class AlterTable {
  private final SqlText sql;
  private final List<Integer> clauses = new ArrayList<>();
  private final List<Runnable> moves = new ArrayList<>();
  private boolean rewrites;

  AlterTable(SqlText sql) {
    this.sql = sql;
    sql.skipLockWait();
    do {
      clauses.add(sql.place());
      sql.skipRestOfClause();
    } while (sql.take(","));
  }

  Optional<TableName> newName() {
    Optional<TableName> name = Optional.empty();
    for (int clause : clauses) {
      sql.goTo(clause);
      if (sql.take("rename") && !sql.isAtAny("column", "index", "key")) {
        sql.takeAny("to", "as", "=");
        name = Optional.of(sql.table());
      }
    }
    return name;
  }

  /** The table that takes a partition's rows, or gives its own to one. */
  Optional<TableName> partner() {
    sql.goTo(clauses.get(clauses.size() - 1));
    if (sql.take("exchange", "partition") || sql.take("convert", "partition")) {
      sql.skip();
      sql.takeAny("with", "to");
    } else if (!sql.take("convert")) {
      return Optional.empty();
    }
    return sql.take("table") ? Optional.of(sql.table()) : Optional.empty();
  }

  /** Whether the partner becomes a partition, and so is gone. */
  boolean absorbsPartner() {
    sql.goTo(clauses.get(clauses.size() - 1));
    return sql.isAt("convert", "table");
  }

  /** Returns whether rows or values changed in ways that the columns' types do not show. */
  boolean applyTo(TableDraft table) {
    // The server takes the options first, then what it drops, and places the columns last.
    clausesThat(() -> !isAtVerb(), () -> CreateTable.options(sql, table));
    clausesThat(() -> sql.take("convert", "to"), () -> CreateTable.options(sql, table));
    clausesThat(() -> sql.take("drop"), () -> drop(table));
    clausesThat(() -> isAtVerb() && !sql.isAt("drop"), () -> change(table));
    clausesThat(
        () -> sql.take("convert", "to"),
        () -> table.changeAll(column -> column.with(converted(column.type(), table.collation()))));
    moves.forEach(Runnable::run);
    return rewrites;
  }

  private boolean isAtVerb() {
    return sql.isAtAny(
        "add",
        "drop",
        "change",
        "modify",
        "alter",
        "rename",
        "convert",
        "truncate",
        "exchange",
        "discard",
        "import");
  }

  private void clausesThat(BooleanSupplier match, Runnable read) {
    for (int clause : clauses) {
      sql.goTo(clause);
      if (match.getAsBoolean()) {
        read.run();
      }
    }
  }

  private void drop(TableDraft table) {
    if (sql.take("partition")) {
      rewrites = true;
    } else if (sql.take("primary", "key")) {
      table.dropIndex("PRIMARY");
    } else if (sql.take("foreign", "key")) {
      boolean ifThere = sql.take("if", "exists");
      String name = sql.name();
      if ((!ifThere && !table.hasForeignKey(name)) || table.mayHaveForeignKeyNumbered(name)) {
        throw new NotUnderstood("the unknown foreign key " + name);
      }
      table.dropForeignKey(name);
    } else if (sql.isAtAny("index", "key", "constraint")) {
      boolean constraint = sql.next().word().equals("constraint");
      sql.take("if", "exists");
      String name = sql.name();
      if (constraint && table.hasForeignKey(name)) {
        table.dropForeignKey(name);
      } else if (constraint && table.mayHaveForeignKeyNumbered(name)) {
        throw new NotUnderstood("the unknown constraint " + name);
      } else {
        table.dropIndex(name);
      }
    } else if (!sql.isAt("check") && !sql.isAt("period", "for")) {
      existingColumn(table).ifPresent(table::drop);
    }
  }

  private void change(TableDraft table) {
    if (sql.take("add")) {
      add(table);
    } else if (sql.take("change")) {
      existingColumn(table).ifPresent(column -> redefine(table, column));
    } else if (sql.take("modify")) {
      Optional<String> column = existingColumn(table);
      sql.goTo(sql.place() - 1);
      column.ifPresent(name -> redefine(table, name));
    } else if (sql.take("alter")) {
      if (!sql.isAtAny("index", "key", "check", "constraint")) {
        existingColumn(table).ifPresent(column -> alterDefault(table, column));
      }
    } else if (sql.take("rename")) {
      rename(table);
    } else {
      rewrites |= !sql.isAt("convert", "to");
    }
  }

  private void add(TableDraft table) {
    if (ConstraintParser.isNext(sql)) {
      ConstraintParser.parse(sql, table);
    } else if (!sql.isAt("partition")) {
      sql.take("column");
      boolean ifNew = sql.take("if", "not", "exists");
      if (sql.isAt("(")) {
        CreateTable.elements(sql, table);
      } else if (!ifNew || !table.has(sql.peek(0).text())) {
        SourceColumn column = ColumnParser.parse(sql, table);
        table.add(column);
        place(table, column.name());
      }
    }
  }

  private void redefine(TableDraft table, String name) {
    SourceColumn column = ColumnParser.parse(sql, table);
    table.redefine(name, column);
    rewrites |= column.generated();
    place(table, column.name());
  }

  private void place(TableDraft table, String column) {
    if (sql.isAtAny("first", "after")) {
      String after = sql.next().word().equals("first") ? null : sql.name();
      moves.add(() -> table.move(column, after));
    }
  }

  private void alterDefault(TableDraft table, String name) {
    if (sql.take("set", "default")) {
      Function<ColumnType, DefaultValue> value = DefaultValue.parse(sql);
      boolean whole = sql.isAtEndOfClause();
      table.change(
          name,
          column -> column.with(whole ? value.apply(column.type()) : DefaultValue.EXPRESSION));
    } else if (sql.take("drop", "default")) {
      table.change(name, column -> column.with(DefaultValue.NONE));
    }
  }

  private void rename(TableDraft table) {
    if (sql.isAt("column")) {
      Optional<String> column = existingColumn(table);
      sql.expect("to");
      String to = sql.name();
      column.ifPresent(name -> table.change(name, was -> was.named(to)));
    } else if (sql.takeAny("index", "key")) {
      sql.take("if", "exists");
      String name = sql.name();
      sql.expect("to");
      table.renameIndex(name, sql.name());
    }
  }

  /** Empty if it is not there, and need not be. */
  private Optional<String> existingColumn(TableDraft table) {
    sql.take("column");
    boolean ifThere = sql.take("if", "exists");
    return Optional.of(sql.name()).filter(name -> !ifThere || table.has(name));
  }

  /** A TEXT grows, so that it holds as many characters as before. */
  private ColumnType converted(ColumnType type, String collation) {
    if (type.base().family() == BaseType.Family.LABELS) {
      return ColumnType.labelled(type.base(), type.labels(), collation);
    } else if (type.base().family() != BaseType.Family.TEXT) {
      return type;
    } else if (!type.base().isLarge()) {
      return ColumnType.text(type.base(), type.length(), collation);
    }
    long characters =
        type.base().mostBytes() / sql.dialect().characterSet(type.charset()).widestCharacter();
    long bytes =
        characters * sql.dialect().characterSet(Dialect.charsetOf(collation)).widestCharacter();
    return ColumnType.text(BaseType.holding(BaseType.Family.TEXT, bytes), 0, collation);
  }
}
