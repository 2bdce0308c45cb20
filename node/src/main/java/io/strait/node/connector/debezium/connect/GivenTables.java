package io.strait.node.connector.debezium.connect;

import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableEditor;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.DebeziumTask;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.sql.Types;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The schema history as a connector sees it: the tables at the position where it starts. What it
 * records runs ahead of what has been polled, so that is ignored; a change is stored with its
 * transaction, when its own record arrives.
 */
public final class GivenTables extends AbstractSchemaHistory {
  @Override
  public void recover(
      Map<Map<String, ?>, Map<String, ?>> offsets, Tables schema, DdlParser parser) {
    DebeziumTask.Work work = Settings.work(config.getString(Settings.HISTORY_ID));
    work.tables().forEach(table -> schema.overwriteTable(model(work.reading().catalog(), table)));
  }

  /** All that a connector needs of a type is whether it is a LOB. */
  static Table model(String catalog, CapturedTable table) {
    TableName name = table.name();
    TableEditor model =
        Table.editor()
            .tableId(
                catalog.isEmpty()
                    ? new TableId(name.schema(), null, name.name())
                    : new TableId(catalog, name.schema(), name.name()));
    for (CapturedTable.Field field : table.fields()) {
      boolean bytes = field.column().type().kind() == DataType.Kind.BYTES;
      model.addColumn(
          Column.editor()
              .name(field.name())
              .type(field.column().typeName())
              .jdbcType(
                  field.column().identifying() ? Types.VARCHAR : bytes ? Types.BLOB : Types.CLOB)
              .optional(!field.notNull())
              .generated(field.column().generated())
              .create());
    }
    return model.setPrimaryKeyNames(table.key()).create();
  }

  @Override
  protected void storeRecord(HistoryRecord record) {}

  @Override
  protected void recoverRecords(Consumer<HistoryRecord> records) {}

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public boolean storageExists() {
    return true;
  }
}
