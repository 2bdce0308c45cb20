package io.strait.node.connector.debezium.connect;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.RelationalChangeRecordEmitter;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.ConnectorRecord.Kind;
import io.strait.node.connector.debezium.DebeziumTask;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns Kafka Connect's records into plain ones, and a key change back into one update. */
final class Records {
  private @Nullable Struct oldKeyRow;

  List<ConnectorRecord> of(List<SourceRecord> records) {
    List<ConnectorRecord> plain = new ArrayList<>(records.size());
    for (SourceRecord record : records) {
      Struct value = (Struct) record.value();
      if (value.schema().field("op") != null) {
        change(record, value).ifPresent(plain::add);
      } else if (value.schema().field("status") == null) {
        plain.add(progress(Kind.HEARTBEAT, record));
      } else if (value.getString("status").equals("END")) {
        plain.add(progress(Kind.TRANSACTION_END, record));
      }
    }
    return plain;
  }

  private Optional<ConnectorRecord> change(SourceRecord record, Struct value) {
    Struct before = value.getStruct("before");
    if (record.headers().lastWithName(RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD)
        != null) {
      oldKeyRow = before;
      return Optional.empty();
    }
    Kind kind =
        switch (value.getString("op")) {
          case "c" -> Kind.INSERT;
          case "u" -> Kind.UPDATE;
          case "d" -> Kind.DELETE;
          case "t" -> Kind.TRUNCATE;
          default ->
              throw new IllegalStateException("The operation " + value.get("op") + " is not known");
        };
    if (record.headers().lastWithName(RelationalChangeRecordEmitter.PK_UPDATE_OLDKEY_FIELD)
        != null) {
      kind = Kind.UPDATE;
      before = requireNonNull(oldKeyRow);
      oldKeyRow = null;
    }
    Map<String, Object> source = source(value);
    return Optional.of(
        new ConnectorRecord(
            kind,
            record.sourceOffset(),
            source,
            named(source, String.valueOf(source.get("table"))),
            image(before),
            image(value.getStruct("after")),
            null));
  }

  private static ConnectorRecord progress(Kind kind, SourceRecord record) {
    return new ConnectorRecord(
        kind, record.sourceOffset(), Map.of(), null, Map.of(), Map.of(), null);
  }

  private static TableName named(Map<String, Object> source, String table) {
    return new TableName(String.valueOf(source.getOrDefault("schema", source.get("db"))), table);
  }

  private static Map<String, Object> source(Struct value) {
    Struct source = value.getStruct("source");
    Map<String, Object> fields = new HashMap<>();
    for (Field field : source.schema().fields()) {
      Object known = source.get(field);
      if (known != null) {
        fields.put(field.name(), known);
      }
    }
    return fields;
  }

  /** {@code Struct.get} would give a column's default in place of NULL. */
  private static Map<String, @Nullable String> image(@Nullable Struct row) {
    Map<String, @Nullable String> values = new HashMap<>();
    if (row != null) {
      for (Field field : row.schema().fields()) {
        String value = (String) row.getWithoutDefault(field.name());
        if (!DebeziumTask.ABSENT.equals(value)) {
          values.put(field.name(), value);
        }
      }
    }
    return values;
  }
}
