package io.strait.node.connector.mysql.capture.ddl;

import io.strait.node.spi.capture.JoinReason;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A statement in the log, and what it does to the captured tables. */
public final class LoggedStatement {
  private final SqlText sql;
  private final int start;
  private final String serverCollation;
  private final CapturedTables tables;
  private final long csn;
  private final List<Entry> entries = new ArrayList<>();

  private final Namesakes namesakes;

  public LoggedStatement(
      SqlText sql,
      String serverCollation,
      TemporaryTables.Session session,
      CapturedTables tables,
      long csn) {
    namesakes = new Namesakes(session, tables, csn, entries);
    this.sql = sql;
    this.serverCollation = serverCollation;
    this.tables = tables;
    this.csn = csn;
    if (sql.take("set", "statement")) {
      while (!sql.take("for")) {
        sql.skip();
      }
    }
    start = sql.place();
  }

  /** Whether it stands in the log in place of the rows that it changed. */
  public boolean changesRows() {
    sql.goTo(start);
    return sql.isAtAny(
            "insert", "replace", "update", "delete", "load", "select", "with", "do", "call", "(")
        || (sql.isAt("analyze")
            && Set.of("insert", "replace", "update", "delete", "format")
                .contains(sql.peek(1).word()));
  }

  /** The table whose rows it changes, if it plainly names just one. */
  public Optional<TableName> changedTable() {
    sql.goTo(start);
    boolean inserts = sql.takeAny("insert", "replace");
    if (!inserts && !sql.takeAny("update", "delete")) {
      return Optional.empty();
    }
    while (sql.isAtAny(
        "low_priority", "high_priority", "delayed", "quick", "ignore", "into", "from")) {
      sql.skip();
    }
    if (sql.isAt("(")) {
      return Optional.empty();
    }
    return Optional.of(sql.table())
        .filter(
            table ->
                inserts || sql.isAtAny("set", "where") || sql.peek(0).kind() == Token.Kind.END);
  }

  /** The table that it makes, if the statement would have failed had there been one. */
  public Optional<TableName> newTable() {
    sql.goTo(start);
    return sql.take("create", "table") && !sql.take("if", "not", "exists")
        ? Optional.of(sql.table())
        : Optional.empty();
  }

  /** The real tables that it drops or renames, by the names that they had. */
  public List<TableName> removedTables() {
    sql.goTo(start);
    List<TableName> removed = new ArrayList<>();
    if (sql.take("rename") && sql.takeAny("table", "tables")) {
      steps().forEach(step -> removed.add(step.from()));
    } else if (sql.take("drop") && sql.takeAny("table", "tables")) {
      sql.take("if", "exists");
      do {
        removed.add(sql.table());
      } while (sql.take(","));
    }
    return removed;
  }

  /** Whether it gives a real table this name, by making or renaming one. */
  public boolean mayMake(TableName name) {
    sql.goTo(start);
    if (sql.take("create", "table") || sql.take("create", "or", "replace", "table")) {
      sql.take("if", "not", "exists");
      return sql.table().equals(name);
    } else if (sql.take("rename") && sql.takeAny("table", "tables")) {
      return steps().stream().anyMatch(step -> step.to().equals(name));
    } else if (!sql.take("alter")) {
      return false;
    }
    while (sql.isAtAny("online", "ignore")) {
      sql.skip();
    }
    if (!sql.take("table")) {
      return false;
    }
    sql.take("if", "exists");
    sql.table();
    AlterTable alter = new AlterTable(sql);
    return alter.newName().or(alter::partner).filter(name::equals).isPresent();
  }

  /** Changes the tables, and returns what a trail has to be told. */
  public List<Entry> follow() {
    sql.goTo(start);
    if (sql.take("create")) {
      create(sql.take("or", "replace"));
    } else if (sql.take("alter")) {
      alter();
    } else if (sql.take("drop")) {
      drop();
    } else if (sql.take("rename") && sql.takeAny("table", "tables")) {
      rename();
    } else if (sql.take("truncate")) {
      sql.take("table");
      real(sql.table())
          .ifPresent(
              table ->
                  entries.add(new Entry.Truncate(List.of(tables.definition(table)), List.of())));
    }
    return entries;
  }

  private void create(boolean replaces) {
    if (sql.take("table")) {
      boolean ifNew = sql.take("if", "not", "exists");
      TableName name = sql.table();
      if (!ifNew || tables.find(name).isEmpty()) {
        createTable(name);
      }
    } else if (sql.take("temporary", "table")) {
      sql.take("if", "not", "exists");
      namesakes.create(sql.table());
    } else if (sql.take("index") || sql.take("unique", "index")) {
      createIndex(sql.peek(-2).word().equals("unique") ? Index.Role.UNIQUE : Index.Role.PLAIN);
    } else if (replaces && sql.takeAny("database", "schema")) {
      dropSchema();
    } else if (replaces && sql.take("sequence")) {
      dropTable(sql.table());
    }
  }

  private void createTable(TableName name) {
    dropTable(name);
    if (!tables.wants(name)) {
      return;
    }
    Optional<SourceTable> made;
    try {
      made =
          sql.take("like") || sql.take("(", "like")
              ? real(sql.table())
                  .filter(model -> csn >= model.guessedUntil())
                  .map(model -> model.named(name).with(List.of()))
              : Optional.of(
                  CreateTable.parse(
                      sql,
                      name,
                      tables.present().collationOf(name.schema()).orElse(serverCollation)));
    } catch (NotUnderstood e) {
      entries.addAll(tables.adopt(name, csn, JoinReason.WITH_ROWS));
      return;
    }
    if (made.isEmpty()) {
      entries.addAll(tables.adopt(name, csn, JoinReason.EMPTY));
      return;
    }
    SourceTable table = made.get().as(SourceTable.idOf(name, csn), 0);
    // Alterations tell of no foreign keys. A target that must run cascades gets them with a load.
    boolean cascades = table.foreignKeys().stream().anyMatch(Table.ForeignKey::acts);
    entries.add(cascades ? tables.join(table, JoinReason.EMPTY) : tables.create(table));
  }

  private void createIndex(Index.Role role) {
    boolean ifNew = sql.take("if", "not", "exists");
    String index = sql.name();
    while (!sql.take("on")) {
      sql.skip();
    }
    changeIfReal(
        sql.table(),
        table -> {
          if (!ifNew) {
            table.dropIndex(index);
          }
          ConstraintParser.index(sql, table, index, role, ifNew);
          return false;
        });
  }

  private void alter() {
    boolean dropsDuplicates = false;
    while (sql.isAtAny("online", "ignore")) {
      dropsDuplicates |= sql.next().word().equals("ignore");
    }
    if (!sql.take("table")) {
      return;
    }
    sql.take("if", "exists");
    TableName name = sql.table();
    AlterTable alter = new AlterTable(sql);
    TableName newName = alter.newName().orElse(name);
    if (namesakes.hide(name)) {
      namesakes.rename(name, newName);
      return;
    } else if (!newName.equals(name)) {
      entries.addAll(new Renames(tables, csn).follow(List.of(new Renames.Step(name, newName))));
    }
    boolean rewrites = dropsDuplicates;
    change(newName, table -> alter.applyTo(table) || rewrites);
    alter.partner().ifPresent(partner -> followPartner(partner, alter.absorbsPartner()));
  }

  private void followPartner(TableName partner, boolean absorbed) {
    if (absorbed) {
      dropTable(partner);
    } else if (tables.find(partner).isPresent()) {
      change(partner, table -> true);
    } else if (tables.wants(partner)) {
      entries.addAll(tables.adopt(partner, csn, JoinReason.WITH_ROWS));
    }
  }

  private Optional<SourceTable> real(TableName name) {
    return namesakes.hide(name) ? Optional.empty() : tables.find(name);
  }

  private void changeIfReal(TableName name, Predicate<TableDraft> edit) {
    if (!namesakes.hide(name)) {
      change(name, edit);
    }
  }

  /** The edit says whether it has rewritten rows. */
  private void change(TableName name, Predicate<TableDraft> edit) {
    SourceTable was = tables.find(name).orElse(null);
    if (was == null) {
      return;
    } else if (csn < was.guessedUntil()) {
      entries.add(tables.guess(was));
      return;
    }
    try {
      TableDraft draft = new TableDraft(was);
      boolean rewritten = edit.test(draft);
      SourceTable now = draft.build();
      if (now.columns().stream().map(column -> now.indexOf(column.name())).distinct().count()
          < now.columns().size()) {
        throw new NotUnderstood("a column that is there already");
      }
      List<Alteration> alterations =
          new Differences(was, now, draft.survivors(), sql.isStrict()).alterations(rewritten);
      Entry.Ddl told = tables.replace(was, now, alterations);
      tables.updateReferences(name, name, draft.survivors());
      if (!alterations.isEmpty() || !told.before().equals(told.table())) {
        entries.add(told);
      }
    } catch (NotUnderstood e) {
      entries.add(tables.guess(was));
    }
  }

  /** The server logs temporary and real tables in statements of their own. */
  private void drop() {
    Consumer<TableName> dropOne = sql.take("temporary") ? namesakes::drop : this::dropTable;
    if (sql.takeAny("table", "tables")) {
      sql.take("if", "exists");
      do {
        dropOne.accept(sql.table());
      } while (sql.take(","));
    } else if (sql.takeAny("database", "schema")) {
      sql.take("if", "exists");
      dropSchema();
    } else if (sql.take("index")) {
      sql.take("if", "exists");
      String index = sql.name();
      sql.expect("on");
      changeIfReal(
          sql.table(),
          table -> {
            table.dropIndex(index);
            return false;
          });
    }
  }

  private void dropTable(TableName name) {
    tables.find(name).ifPresent(table -> entries.add(tables.drop(table)));
  }

  private void dropSchema() {
    String schema = sql.dialect().fold(sql.name());
    tables.all().stream()
        .map(SourceTable::name)
        .filter(name -> name.schema().equals(schema))
        .sorted()
        .forEach(this::dropTable);
  }

  /** MySQL's RENAME TABLE sees no temporary table. */
  private void rename() {
    List<Renames.Step> steps = sql.dialect().mariaDb() ? namesakes.real(steps()) : steps();
    entries.addAll(new Renames(tables, csn).follow(steps));
  }

  private List<Renames.Step> steps() {
    List<Renames.Step> steps = new ArrayList<>();
    sql.take("if", "exists");
    do {
      TableName from = sql.table();
      sql.skipLockWait();
      sql.expect("to");
      steps.add(new Renames.Step(from, sql.table()));
    } while (sql.take(","));
    return steps;
  }
}
