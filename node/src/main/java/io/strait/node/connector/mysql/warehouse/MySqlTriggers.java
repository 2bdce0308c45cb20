package io.strait.node.connector.mysql.warehouse;

import io.strait.node.connector.jdbc.warehouse.JdbcTriggers;
import io.strait.node.connector.jdbc.warehouse.JdbcWarehouse;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Row triggers on MySQL and MariaDB. There, an INSERT from a query cannot read an earlier
 * statement's snapshot. So each trigger shares a lock on one row, the gate, and a pass that needs
 * one state for several statements takes the gate for itself, between the writers' transactions.
 */
final class MySqlTriggers extends JdbcTriggers {
  /**
   * The handlers are for notes that have been dropped, and for a noted column that has gone, or
   * whose values no longer fit the notes. Error 1265, a value that is cut, is no SQLEXCEPTION.
   */
  private static final String TRIGGER =
      """
      create trigger %s after %s on %s for each row begin
        declare strait_gate int;
        declare exit handler for 1146 begin end;
        %sbegin
          declare exit handler for sqlexception, 1265 %s;
          %s;
        end;
      end""";

  private final TableName gate = shared("gate");
  private final WriterPause keeper;

  MySqlTriggers(JdbcWarehouse db, String prefix, WriterPause keeper) {
    super(db, prefix);
    this.keeper = keeper;
  }

  @Override
  protected String triggersQuery() {
    return "select trigger_schema, trigger_name from information_schema.triggers where trigger_name like ?";
  }

  @Override
  protected String notesQuery() {
    return "select table_name from information_schema.tables where table_schema = ? and table_name like ?";
  }

  @Override
  protected void addTriggers(Watch watch, String name) {
    if (!db.catalog.exists(gate)) {
      db.create(gate, "id int primary key");
      db.update("insert into " + sql.quote(gate) + " values (1)");
      db.commit();
    }
    create(watch, watch.table(), name, "insert", note(watch, "new."));
    create(watch, watch.table(), name, "update", note(watch, "old.") + "; " + note(watch, "new."));
    create(watch, watch.table(), name, "delete", note(watch, "old."));
    watchCascadesInto(watch.table(), watch, name, new HashSet<>());
  }

  /** What a foreign key does to its rows fires no trigger, so the parent's trigger notes it. */
  private void watchCascadesInto(
      TableName child, Watch watch, String name, Set<Table.Reference> seen) {
    for (Table.Reference reference : db.catalog.find(child).orElseThrow().references()) {
      if (reference.child().equals(child) && reference.key().acts() && seen.add(reference)) {
        TableName parent = reference.key().parent();
        String kept = sql.same("old.", "new.", reference.key().parentColumns());
        create(watch, parent, name + "_" + seen.size(), "delete", noteWhole(watch));
        create(
            watch,
            parent,
            name + "_" + seen.size(),
            "update",
            "if (%s) is not true then %s; end if".formatted(kept, noteWhole(watch)));
        watchCascadesInto(parent, watch, name, seen);
      }
    }
  }

  private void create(Watch watch, TableName table, String name, String event, String body) {
    String entering =
        watch.read()
            ? "select count(*) into strait_gate from " + sql.quote(gate) + " lock in share mode; "
            : "";
    db.update(
        TRIGGER.formatted(
            sql.quote(new TableName(table.schema(), name + "_" + event)),
            event,
            sql.quote(table),
            entering,
            noteWhole(watch),
            body));
  }

  @Override
  public void begin(List<Watch> watches) {
    // Each statement reads what was committed before it.
  }

  @Override
  public boolean holdStill() {
    return keeper.shut(sql.quote(gate));
  }

  @Override
  public void letGo() {
    keeper.open();
  }
}
