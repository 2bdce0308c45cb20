package io.strait.node.connector.oracle.warehouse;

import io.strait.node.connector.jdbc.warehouse.ColumnRecorder;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Oracle. The triggers are in the login's schema. */
final class OracleRecorder extends ColumnRecorder {
  private static final String NOW = "sys_extract_utc(systimestamp)";

  OracleRecorder(JdbcDatabase database) {
    super(database);
  }

  @Override
  public String impatience() {
    return "alter session set ddl_lock_timeout = 1";
  }

  @Override
  public String snapshotLevel() {
    return "serializable";
  }

  /** A split of an index's block is enough for that. */
  @Override
  public boolean isWorthRepeating(Fault failure) {
    return String.valueOf(failure.getMessage()).contains("ORA-08177");
  }

  /** The constraint is there for its index. */
  @Override
  protected String ownColumns() {
    return "jrn_id NUMBER generated always as identity (order), jrn_window NUMBER not null, jrn_flag char(1) not null,"
        + " jrn_date timestamp(6) not null, unique (jrn_window, jrn_id)";
  }

  @Override
  protected List<String> triggerEndings() {
    return List.of("_row", "_update");
  }

  /**
   * Keys need be unique only when a statement ends, so one row may take a key before another gives
   * it up. The new rows of an update therefore wait, in window -1, until all old ones are noted.
   */
  @Override
  protected void replaceTriggers(JournaledTable table, List<SqlColumn> columns, List<String> key) {
    String on = database.quote(table.table());
    String insert = insert(table, columns);
    replace(
        triggerName(table, "_update"),
        """
        after update on %1$s begin
          %2$s select 0, jrn_flag, jrn_date, %3$s from %4$s where jrn_window = -1;
          delete from %4$s where jrn_window = -1;
        end;"""
            .formatted(on, insert, names(columns, ""), entries(table)));
    replace(
        triggerName(table, "_row"),
        """
        after insert or update or delete on %1$s for each row begin
          if not inserting then %2$s values (0, 'D', %3$s, %4$s); end if;
          if inserting then %2$s values (0, 'I', %3$s, %5$s); end if;
          if updating then %2$s values (-1, 'I', %3$s, %5$s); end if;
        end;"""
            .formatted(on, insert, NOW, names(columns, ":old."), names(columns, ":new.")));
  }

  /** Oracle stores a trigger that does not compile, which then fails every write. */
  private void replace(String name, String definition) {
    database.execute("create or replace trigger " + database.quote(name) + " " + definition);
    Optional<String> error =
        database.call(
            open ->
                Sql.first(
                    open,
                    "select text from user_errors where name = ? and attribute = 'ERROR'",
                    row -> row.getString(1),
                    name));
    if (error.isPresent()) {
      database.execute("drop trigger " + database.quote(name));
      throw new Fault(
          Code.DATABASE_ERROR,
          Fault.sentence("A change journal's trigger does not compile: " + error.get().strip()),
          "Fix that, take the table out with DELETE CHANGEJOURNAL, add it again, and let the consumers read it whole.");
    }
  }

  @Override
  public void dropTriggers(JournaledTable table) {
    triggerEndings().forEach(ending -> dropIfThere("trigger", triggerName(table, ending)));
  }

  @Override
  public void dropView(TableName view) {
    dropIfThere("view", view.name());
  }

  private void dropIfThere(String kind, String name) {
    if (database.call(
            open ->
                Sql.number(open, "select count(*) from user_objects where object_name = ?", name))
        > 0) {
      database.execute("drop " + kind + " " + database.quote(name));
    }
  }

  @Override
  protected String add(String entries, String definition) {
    return "alter table " + entries + " add (" + definition + ")";
  }

  @Override
  protected String retype(String entries, String definition) {
    return "alter table " + entries + " modify (" + definition + ")";
  }
}
