package io.strait.node.connector.handler;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableStateFormat;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.EventId;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.format.TableFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a handler keeps with its records, for the next owner.
 *
 * @param written the columns, after mapping, of the last record of each target table
 * @param position that of the last record; 0 if there is none, or release 0.1.0 wrote the state
 */
public record DeliveryState(
    @Nullable Checkpoint checkpoint,
    String loadedFor,
    List<TableState> tables,
    Map<TableName, TableDefinition> written,
    long position) {
  public static final DeliveryState NONE = new DeliveryState(null, "", List.of(), Map.of(), 0);

  private static final int VERSION = 1;

  public byte[] encode() {
    Output out = new Output(1024, -1);
    out.writeByte(VERSION);
    out.writeBoolean(checkpoint != null);
    if (checkpoint != null) {
      write(out, checkpoint);
    }
    out.writeString(loadedFor);
    out.writeInt(tables.size());
    for (TableState state : tables) {
      out.writeString(state.capture());
      write(out, state.target(), TableStateFormat.bytes(state));
      TableStateFormat.Numbers numbers = TableStateFormat.numbers(state);
      out.writeLong(numbers.since());
      out.writeLong(numbers.cut());
      out.writeBoolean(numbers.loading());
    }
    out.writeInt(written.size());
    written.forEach((table, definition) -> write(out, table, TableFormat.encode(definition)));
    out.writeLong(position);
    return out.toBytes();
  }

  public static DeliveryState decode(byte[] bytes) {
    Input in = new Input(bytes);
    if (in.readByte() != VERSION) {
      throw FormatException.newerThanThisRelease("the checkpoint of a handler");
    }
    Checkpoint checkpoint = in.readBoolean() ? readCheckpoint(in) : null;
    String loadedFor = in.readString();
    List<TableState> tables = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      String capture = in.readString();
      TableName target = readName(in);
      tables.add(
          TableStateFormat.read(
              capture, readBytes(in), target, in.readLong(), in.readLong(), in.readBoolean()));
    }
    Map<TableName, TableDefinition> written = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      written.put(readName(in), TableFormat.decode(readBytes(in)));
    }
    return new DeliveryState(
        checkpoint, loadedFor, tables, written, in.position() < in.limit() ? in.readLong() : 0);
  }

  private static void write(Output out, Checkpoint checkpoint) {
    out.writeString(checkpoint.trail());
    out.writeLong(checkpoint.placement());
    out.writeLong(checkpoint.event().number());
    out.writeLong(checkpoint.event().stamp());
    out.writeInt(checkpoint.transactions());
    out.writeString(checkpoint.capture());
    out.writeLong(checkpoint.csn());
    out.writeLong(checkpoint.skipped());
  }

  private static Checkpoint readCheckpoint(Input in) {
    return new Checkpoint(
        in.readString(),
        in.readLong(),
        new EventId(in.readLong(), in.readLong()),
        in.readInt(),
        in.readString(),
        in.readLong(),
        in.readLong());
  }

  private static void write(Output out, TableName target, byte[] encoded) {
    out.writeString(target.schema());
    out.writeString(target.name());

    out.writeInt(encoded.length);
    out.writeBytes(encoded);
  }

  private static TableName readName(Input in) {
    return new TableName(in.readString(), in.readString());
  }

  private static byte[] readBytes(Input in) {
    return in.readBytes(in.readInt());
  }
}
