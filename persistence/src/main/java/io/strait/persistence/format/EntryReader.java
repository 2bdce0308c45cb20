package io.strait.persistence.format;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Entry.Operation;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.event.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * Decodes batches. Equal table definitions come out as the same object from one batch to the next,
 * so what is compiled for a table can be looked up by identity.
 */
public final class EntryReader {
  private static final LZ4SafeDecompressor DECOMPRESSOR =
      LZ4Factory.fastestInstance().safeDecompressor();
  private static final int MOST_KEPT_DEFINITIONS = 10_000;
  private static final Entry COMMIT = new Entry.Commit();

  private final Map<ByteBuffer, TableDefinition> known = new HashMap<>();

  public List<Entry> read(Batch batch) {
    if (batch.rawLength() == 0) {
      return List.of();
    }
    try {
      byte[] raw = new byte[batch.rawLength()];
      if (DECOMPRESSOR.decompress(batch.payload(), raw) != raw.length) {
        throw new FormatException("a batch is shorter than it says");
      }
      return entries(new Input(raw));
    } catch (LZ4Exception
        | KryoException
        | IndexOutOfBoundsException
        | IllegalArgumentException e) {
      throw new FormatException("a batch is damaged: " + e.getMessage(), e);
    }
  }

  private List<Entry> entries(Input in) {
    List<TableDefinition> tables = new ArrayList<>();
    List<Entry> entries = new ArrayList<>(Math.min(in.limit() / 64, 8192));
    while (in.position() < in.limit()) {
      byte tag = in.readByte();
      if (tag == Tag.TABLE) {
        tables.add(definition(in.readBytes(in.readVarInt(true))));
      } else {
        entries.add(entry(tag, in, tables));
      }
    }
    return entries;
  }

  private static Entry entry(byte tag, Input in, List<TableDefinition> tables) {
    return switch (tag) {
      case Tag.INSERT -> rowChange(Operation.INSERT, in, tables);
      case Tag.UPDATE -> rowChange(Operation.UPDATE, in, tables);
      case Tag.DELETE -> rowChange(Operation.DELETE, in, tables);
      case Tag.BEGIN ->
          new Entry.Begin(in.readLong(), in.readLong(), in.readVarLong(true), in.readString());
      case Tag.COMMIT -> COMMIT;
      case Tag.TRUNCATE ->
          new Entry.Truncate(
              Fields.readList(in, from -> tables.get(from.readVarInt(true))),
              Fields.readList(in, Fields::readName));
      case Tag.SCHEMA_CHANGE ->
          new Entry.SchemaChange(
              tables.get(in.readVarInt(true)), in.readString(), Fields.readPairs(in));
      case Tag.DDL ->
          new Entry.Ddl(
              tables.get(in.readVarInt(true)),
              tables.get(in.readVarInt(true)),
              Fields.readList(in, AlterationFormat::read));
      case Tag.BARRIER -> SequencesFormat.read(in.readString());
      default -> throw FormatException.newerThanThisRelease("an entry of kind " + tag);
    };
  }

  private static Entry rowChange(Operation operation, Input in, List<TableDefinition> tables) {
    TableDefinition table = tables.get(in.readVarInt(true));
    int parts = in.readByte();
    return new Entry.RowChange(
        table,
        operation,
        (parts & Tag.HAS_BEFORE) == 0 ? null : image(in),
        (parts & Tag.HAS_AFTER) == 0 ? null : image(in),
        (parts & Tag.HAS_TOKENS) == 0 ? Map.of() : Fields.readPairs(in));
  }

  private static Row image(Input in) {
    int size = in.readVarInt(true);
    int start = Objects.checkFromIndexSize(in.position(), size, in.limit());
    in.setPosition(start + size);
    return new Row(in.getBuffer(), start, start + size);
  }

  private TableDefinition definition(byte[] bytes) {
    if (known.size() > MOST_KEPT_DEFINITIONS) {
      known.clear();
    }
    return known.computeIfAbsent(ByteBuffer.wrap(bytes), key -> TableFormat.decode(bytes));
  }
}
