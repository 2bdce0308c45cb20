package io.strait.node.connector.debezium;

import io.strait.node.spi.table.SchemaDiff;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One version of a source table. One without fields has been dropped.
 *
 * @param via how the source logs it, in the dialect's own terms; empty if it does not
 * @param since the commit number from which this version holds
 */
public record CapturedTable(
    long id, TableName name, List<Field> fields, List<String> key, String via, long since) {
  /**
   * A column. One of the kind OTHER cannot be captured, a generated one is not in the log, and a
   * large one is not identifying, as before images lack it.
   *
   * @param hidden whether it is the server's own, and only takes a place among the others
   */
  public record Field(Column column, boolean notNull, boolean hidden) {
    public static Field of(
        String name, String typeName, DataType type, boolean large, boolean notNull) {
      return new Field(new Column(name, type, 0, -1, typeName, !large, false), notNull, false);
    }

    public Field unlogged(boolean computed, boolean serversOwn) {
      Column c = column;
      return new Field(
          new Column(c.name(), c.type(), 0, -1, c.typeName(), c.identifying(), computed),
          notNull,
          serversOwn);
    }

    public String name() {
      return column.name();
    }

    public boolean isLogged() {
      return !hidden && !column.generated();
    }
  }

  public List<Field> logged() {
    return fields.stream().filter(Field::isLogged).toList();
  }

  public List<Column> columns() {
    return logged().stream().map(Field::column).toList();
  }

  /** With only its logged columns. */
  Table table(String engine, List<Table.Index> indexes) {
    List<Table.Field> logged =
        logged().stream()
            .map(field -> new Table.Field(field.column(), field.notNull(), ""))
            .toList();
    return new Table(name, engine, logged, indexes, List.of(), true);
  }

  /**
   * Columns are matched by name. Old rows have NULL in a new one, unless {@code oldRows} has it.
   */
  public List<Alteration> alterationsTo(CapturedTable now, Map<String, String> oldRows) {
    if (now.isDropped()) {
      return List.of(new Alteration.DropTable());
    }
    List<Alteration> found = new ArrayList<>();
    if (!name.equals(now.name)) {
      found.add(new Alteration.RenameTable(name, now.name));
    }
    SchemaDiff diff = SchemaDiff.byName(withKey(), now.withKey(), SchemaDiff.SAME_COLUMN);
    found.addAll(diff.alterations(oldRows::get));
    return found;
  }

  /** Of a change that was only noticed afterwards, so that the log lacks any new values. */
  List<Alteration> unloggedAlterationsTo(CapturedTable now) {
    List<Alteration> found = new ArrayList<>(alterationsTo(now, Map.of()));
    if (!now.isDropped() && !(via.equals(now.via) && columns().containsAll(now.columns()))) {
      // A target cannot require a value in a new column before the rows are read afresh.
      found.removeIf(each -> each instanceof Alteration.SetNotNull set && set.notNull());
      found.add(new Alteration.Rewritten());
    }
    return found;
  }

  private Table withKey() {
    return table("", List.of(Table.Index.on("", Table.Index.Role.PRIMARY, key)));
  }

  public boolean hasLargeColumns() {
    return columns().stream().anyMatch(column -> !column.identifying());
  }

  public boolean isDropped() {
    return fields.isEmpty();
  }

  public CapturedTable dropped() {
    return new CapturedTable(id, name, List.of(), List.of(), via, since);
  }

  public CapturedTable loggedVia(String other) {
    return new CapturedTable(id, name, fields, key, other, since);
  }

  public CapturedTable from(long csn) {
    return new CapturedTable(id, name, fields, key, via, csn);
  }

  public TableDefinition definition(String engine, String instance) {
    return new TableDefinition(
        name,
        engine,
        instance,
        id,
        TableDefinition.Encoding.TEXT,
        columns(),
        List.of(),
        fields.stream()
            .filter(field -> !field.hidden() && field.column().generated())
            .map(Field::name)
            .toList(),
        key);
  }

  /** Why no engine can capture it exactly. */
  public List<String> obstacles() {
    List<String> reasons = new ArrayList<>();
    for (Column column : columns()) {
      if (column.type().kind() == DataType.Kind.OTHER) {
        reasons.add(
            "its column %s has the type %s, which the log does not carry exactly"
                .formatted(TableName.readable(column.name()), column.typeName()));
      }
    }
    if (key.isEmpty() && hasLargeColumns()) {
      reasons.add(
          "it has no key, and the log lacks the LOBs by which its rows could be told apart");
    }
    if (columns().stream()
        .anyMatch(column -> !column.identifying() && key.contains(column.name()))) {
      reasons.add("its key has a long string, whose old values the log lacks");
    }
    return reasons;
  }

  public Fault refused(List<String> reasons) {
    return new Fault(
        Code.SOURCE_TABLE_REFUSED,
        "Table " + name + " cannot be captured: " + String.join("; ", reasons) + ".",
        "Change the table, or leave it out with TABLEEXCLUDE.");
  }

  /** For a table of which something is missing, and cannot be had from the log. */
  public String howToReload() {
    return "Name %s in a TABLEEXCLUDE and START the extract. When that line is taken away again, the table is captured anew and must be loaded."
        .formatted(name);
  }
}
