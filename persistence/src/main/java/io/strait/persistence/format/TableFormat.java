package io.strait.persistence.format;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.HashMap;
import java.util.Map;

/** The stored form of a table definition. A later release may add fields at the end. */
public final class TableFormat {
  public static byte[] encode(TableDefinition table) {
    Output out = new Output(256, -1);
    write(out, table);
    return out.toBytes();
  }

  public static TableDefinition decode(byte[] bytes) {
    return read(new Input(bytes));
  }

  /** A definition, and behind it numbered changes to the table. */
  public static byte[] encode(TableDefinition table, Map<Long, Entry.Ddl> changes) {
    Output out = new Output(256, -1);
    write(out, table);
    Fields.writeList(
        out,
        changes.entrySet(),
        (to, change) -> {
          to.writeLong(change.getKey());
          write(to, change.getValue().before());
          write(to, change.getValue().table());
          Fields.writeList(to, change.getValue().alterations(), AlterationFormat::write);
        });
    return out.toBytes();
  }

  public static Map<Long, Entry.Ddl> decodeChanges(byte[] bytes) {
    Input in = new Input(bytes);
    read(in);
    Map<Long, Entry.Ddl> changes = new HashMap<>();
    for (int left = in.readVarInt(true); left > 0; left--) {
      changes.put(
          in.readLong(),
          new Entry.Ddl(read(in), read(in), Fields.readList(in, AlterationFormat::read)));
    }
    return changes;
  }

  private static void write(Output out, TableDefinition table) {

    Fields.writeName(out, table.name());
    out.writeString(table.engine());
    out.writeString(table.instance());
    out.writeVarLong(table.sourceId(), true);
    out.writeString(table.encoding().name());
    Fields.writeList(out, table.columns(), TableFormat::writeColumn);
    Fields.writeList(out, table.ancestors(), Fields::writeName);
    Fields.writeList(out, table.unlogged(), Output::writeString);
    Fields.writeList(out, table.key(), Output::writeString);
    out.writeBoolean(table.partial());
  }

  private static TableDefinition read(Input in) {

    return new TableDefinition(
        Fields.readName(in),
        in.readString(),
        in.readString(),
        in.readVarLong(true),
        TableDefinition.Encoding.valueOf(in.readString()),
        Fields.readList(in, TableFormat::readColumn),
        Fields.readList(in, Fields::readName),
        Fields.readList(in, Input::readString),
        Fields.readList(in, Input::readString),
        in.readBoolean());
  }

  static void writeColumn(Output out, Column column) {
    out.writeString(column.name());
    out.writeString(column.type().kind().name());
    out.writeVarInt(column.type().size(), false);
    out.writeVarInt(column.type().scale(), false);
    out.writeVarInt(column.typeId(), true);
    out.writeVarInt(column.typeModifier(), false);
    out.writeString(column.typeName());
    out.writeBoolean(column.identifying());
    out.writeBoolean(column.generated());
  }

  static Column readColumn(Input in) {
    return new Column(
        in.readString(),
        new DataType(
            DataType.Kind.valueOf(in.readString()), in.readVarInt(false), in.readVarInt(false)),
        in.readVarInt(true),
        in.readVarInt(false),
        in.readString(),
        in.readBoolean(),
        in.readBoolean());
  }

  private TableFormat() {}
}
