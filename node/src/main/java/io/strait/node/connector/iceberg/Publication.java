package io.strait.node.connector.iceberg;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.handler.DeliveryState;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What one commit of the checkpoint decides.
 *
 * @param series differs for a checkpoint table that was made anew, whose numbers begin again
 * @param tables the files that hold each table's {@link PendingChange} entries
 */
record Publication(
    String series, long number, DeliveryState state, Map<TableName, List<String>> tables) {
  static Publication first() {
    return new Publication(
        UUID.randomUUID().toString().substring(0, 8), 0, DeliveryState.NONE, Map.of());
  }

  List<String> files() {
    return tables.values().stream().flatMap(List::stream).toList();
  }

  byte[] encode() {
    var out = new Output(1024, -1);
    byte[] encoded = state.encode();
    out.writeInt(encoded.length);
    out.writeBytes(encoded);
    out.writeString(series);
    out.writeLong(number);
    out.writeInt(tables.size());
    tables.forEach(
        (table, files) -> {
          out.writeString(table.schema());
          out.writeString(table.name());
          out.writeInt(files.size());
          files.forEach(out::writeString);
        });
    return out.toBytes();
  }

  static Publication decode(byte[] bytes) {
    var in = new Input(bytes);
    DeliveryState state = DeliveryState.decode(in.readBytes(in.readInt()));
    String series = in.readString();
    long number = in.readLong();
    Map<TableName, List<String>> tables = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      tables.put(
          new TableName(in.readString(), in.readString()),
          Stream.generate(in::readString).limit(in.readInt()).toList());
    }
    return new Publication(series, number, state, tables);
  }
}
