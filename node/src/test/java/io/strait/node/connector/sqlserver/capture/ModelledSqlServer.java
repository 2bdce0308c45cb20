package io.strait.node.connector.sqlserver.capture;

import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.AFTER;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.BEFORE;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.COLLATION;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.DELETE;
import static io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.INSERT;

import io.strait.node.connector.debezium.model.Alter;
import io.strait.node.connector.debezium.model.Server;
import io.strait.node.connector.debezium.model.Shape;
import io.strait.node.connector.debezium.model.Write;
import io.strait.node.connector.memory.Transaction;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Change;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Field;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Table;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;

/** Logs the model's steps as change data capture does, in the least convenient of its ways. */
class ModelledSqlServer implements Server {
  private final ScriptedSqlServer server;
  private final Random random = new Random(1);
  private final Map<String, Table> tables = new HashMap<>();

  /** For each column that was added with a default, the rows into which a value was written. */
  private final Map<String, Set<Long>> written = new HashMap<>();

  ModelledSqlServer(ScriptedSqlServer server) {
    this.server = server;
  }

  /** The server refuses to truncate a captured table. */
  @Override
  public Set<Alter.Kind> alterations() {
    return Set.of(Alter.Kind.ADD_COLUMN, Alter.Kind.DROP_COLUMN);
  }

  @Override
  public void create(Shape table) {
    tables.put(
        table.name(),
        server.create(
            "model",
            table.name(),
            table.fields().stream().map(ModelledSqlServer::field).toArray(Field[]::new)));
  }

  @Override
  public long alter(Alter statement) {
    Table table = tables.get(statement.after().name());
    String column = statement.field().name();
    if (statement.kind() == Alter.Kind.DROP_COLUMN) {
      return server.alter(
          table,
          "ALTER TABLE t DROP COLUMN " + column,
          fields -> fields.removeIf(field -> field.name().equals(column)));
    } else if (statement.field().notNull()) {
      written.put(column, new HashSet<>());
    }
    return server.addColumn(table, field(statement.field()));
  }

  @Override
  public void disturb(Random dice, long needed) {
    int rows = dice.nextInt(20);
    switch (dice.nextInt(8)) {
      case 0 -> server.loseConnectionAfter(rows);
      case 1 ->
          server.meanwhile(
              cdc ->
                  cdc.failAfter(
                      rows, new SQLException("Chosen as the deadlock victim", "40001", 1205)));
      case 2 -> {
        server.meanwhile(
            cdc ->
                cdc.failAfter(rows, new SQLException("SHUTDOWN is in progress.", "S0001", 6005)));
        server.recoverFor(2);
      }
      case 3, 4 -> server.meanwhile(cdc -> cdc.afterNextRows(() -> cdc.cleanUpBefore(needed)));
      default -> {}
    }
  }

  /** The job reads the log only at a commit, and leaves out what was undone. */
  @Override
  public Transaction begin() {
    List<List<Write>> statements = new ArrayList<>();
    return new Transaction() {
      @Override
      public void write(List<Write> statement) {
        statements.add(statement);
      }

      @Override
      public void undo(List<Write> undone) {
        for (int left = undone.size(); left > 0; ) {
          left -= statements.remove(statements.size() - 1).size();
        }
      }

      @Override
      public void rollBack(List<Write> undone) {}

      @Override
      public long commit() {
        List<Change> changes = new ArrayList<>();
        statements.forEach(statement -> log(statement, changes));
        return publish(changes);
      }
    };
  }

  long publish(List<Change> changes) {
    return server.commit(changes);
  }

  /**
   * A deferred update is all its deletes and then all its inserts, with the same sequence values.
   */
  private void log(List<Write> statement, List<Change> changes) {
    Table table = tables.get(statement.get(0).table().name());
    boolean deferred = random.nextInt(statement.get(0).assigned().contains(Shape.KEY) ? 2 : 8) == 0;
    List<Change> inserts = new ArrayList<>();
    int place = changes.size();
    for (Write write : statement) {
      boolean inPlace = write.before() != null && write.after() != null && !deferred;
      Predicate<Field> unwritten =
          field ->
              written.containsKey(field.name())
                  && !written.get(field.name()).contains(write.rowId());
      place++;
      if (write.before() != null) {
        changes.add(
            new Change(
                table,
                place,
                inPlace ? BEFORE : DELETE,
                image(
                    table,
                    write.before(),
                    unwritten.or(
                        field ->
                            field.type().equals("ntext")
                                || (inPlace
                                    && field.bytes() < 0
                                    && !write.assigned().contains(field.name()))))));
      }
      if (write.after() != null) {
        Predicate<Field> stays =
            unwritten.and(
                field ->
                    inPlace && !write.assigned().contains(field.name()) && write.rowId() % 2 == 0);
        (inPlace ? changes : inserts)
            .add(
                new Change(
                    table, place, inPlace ? AFTER : INSERT, image(table, write.after(), stays)));
        table.fields().stream()
            .filter(unwritten.and(stays.negate()))
            .forEach(field -> written.get(field.name()).add(write.rowId()));
      }
    }
    changes.addAll(inserts);
  }

  private static List<Object> image(
      Table table, Map<String, String> row, Predicate<Field> missing) {
    return table.fields().stream()
        .<Object>map(field -> missing.test(field) ? null : row.get(field.name()))
        .toList();
  }

  private static Field field(Shape.Field field) {
    String name = field.name();
    Field nullable =
        switch (field.type()) {
          case NUMBER -> Field.whole(name);
          case TEXT -> Field.narrow(name, COLLATION);
          case LOB ->
              name.equals("DRAFT")
                  ? new Field(name, "ntext", 16, 0, 0, Types.LONGNVARCHAR)
                  : new Field(name, "nvarchar", -1, 0, 0, Types.LONGNVARCHAR);
        };
    return nullable.required(field.notNull());
  }
}
