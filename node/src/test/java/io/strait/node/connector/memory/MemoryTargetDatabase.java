package io.strait.node.connector.memory;

import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sets a {@link MemoryDatabase} up as a target. Each call commits by itself, under no claim. */
public record MemoryTargetDatabase(MemoryTarget session) implements TargetDatabase {

  public MemoryTargetDatabase(MemoryDatabase database, Access access) {
    this(new MemoryTarget(database, access));
  }

  @Override
  public String instance() {
    return session.database.name;
  }

  @Override
  public TargetNames names() {
    return session.names();
  }

  @Override
  public List<Finding> check(List<TableName> tables) {
    return List.of();
  }

  @Override
  public boolean isEmpty(TableName table) {
    return session.isEmpty(table);
  }

  @Override
  public List<TableState> tableStates() {
    return session.tableStates();
  }

  @Override
  public List<Owner> otherWritersOf(TableName table) {
    return session.otherWritersOf(table);
  }

  @Override
  public List<Owner> claimants() {
    return session.database.replicats.values().stream()
        .filter(kept -> kept.claim != null)
        .map(kept -> kept.owner)
        .toList();
  }

  @Override
  public void release(Owner replicat) {
    session.database.bookkeepingOf(replicat.process()).ifPresent(kept -> kept.claim = null);
  }

  @Override
  public String engine() {
    return MemorySource.ENGINE;
  }

  @Override
  public void forgetReplicat() {
    session
        .database
        .replicats
        .values()
        .removeIf(kept -> kept.owner.process().equals(session.access.owner().process()));
  }

  @Override
  public List<String> create(List<Table> shapes, NewTables request) {
    Map<TableName, TableName> tables = request.names();
    session.pass("create tables");
    Map<TableName, MemoryTable> all = new HashMap<>(session.database.tables());
    shapes.forEach(
        shape -> all.computeIfAbsent(tables.get(shape.name()), name -> table(name, shape)));
    session.database.commit(all, session.access.owner().process());
    return List.of();
  }

  @Override
  public void empty(List<TableName> tables) {
    session.database.transact(transaction -> tables.forEach(transaction::truncate));
  }

  @Override
  public void close() {
    session.close();
  }

  private static MemoryTable table(TableName name, Table shape) {
    return new MemoryTable(
        new TableDefinition(
            name,
            MemorySource.ENGINE,
            "",
            0,
            TableDefinition.Encoding.TEXT,
            shape.fields().stream().map(Table.Field::column).toList(),
            List.of(),
            List.of(),
            shape.indexes().stream()
                .filter(index -> index.role() == Table.Index.Role.PRIMARY)
                .flatMap(index -> index.columns().stream())
                .toList()));
  }
}
