package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.model.Alter;
import io.strait.node.connector.debezium.model.Server;
import io.strait.node.connector.debezium.model.Shape;
import io.strait.node.connector.debezium.model.Write;
import io.strait.node.connector.memory.Transaction;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Change;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Field;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Table;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Logs the model's steps as change data capture does. */
final class ModelledSqlServer implements Server {
  private final ScriptedSqlServer server;
  private final Map<String, Table> tables = new HashMap<>();

  ModelledSqlServer(ScriptedSqlServer server) {
    this.server = server;
  }

  @Override
  public Set<Alter.Kind> alterations() {
    return Set.of(Alter.Kind.ADD_COLUMN);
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
    server.addColumn(tables.get(statement.after().name()), field(statement.field()));
    return server.commit();
  }

  @Override
  public Transaction begin() {
    List<Write> writes = new ArrayList<>();
    return new Transaction() {
      @Override
      public void write(List<Write> statement) {
        writes.addAll(statement);
      }

      @Override
      public void undo(List<Write> undone) {
        writes.subList(writes.size() - undone.size(), writes.size()).clear();
      }

      @Override
      public void rollBack(List<Write> undone) {}

      @Override
      public long commit() {
        List<Change> changes = new ArrayList<>();
        int place = 0;
        for (Write write : writes) {
          Table table = tables.get(write.table().name());
          place++;
          if (write.before() != null) {
            changes.add(
                Change.of(
                    table,
                    place,
                    write.after() == null ? ScriptedSqlServer.DELETE : ScriptedSqlServer.BEFORE,
                    write.before().values().toArray()));
          }
          if (write.after() != null) {
            changes.add(
                Change.of(
                    table,
                    place,
                    write.before() == null ? ScriptedSqlServer.INSERT : ScriptedSqlServer.AFTER,
                    write.after().values().toArray()));
          }
        }
        return server.commit(changes.toArray(Change[]::new));
      }
    };
  }

  private static Field field(Shape.Field field) {
    return switch (field.type()) {
      case NUMBER -> Field.whole(field.name());
      case TEXT -> new Field(field.name(), "nvarchar", 80, 0, 0, Types.NVARCHAR);
      case LOB -> new Field(field.name(), "nvarchar", -1, 0, 0, Types.LONGNVARCHAR);
    };
  }
}
