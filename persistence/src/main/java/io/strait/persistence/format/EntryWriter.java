package io.strait.persistence.format;

import com.esotericsoftware.kryo.io.Output;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Entry.Barrier;
import io.strait.persistence.change.Entry.Begin;
import io.strait.persistence.change.Entry.RowChange;
import io.strait.persistence.change.Entry.SchemaChange;
import io.strait.persistence.change.Entry.Truncate;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.event.Batch;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/**
 * Encodes entries into batches. Each batch defines the tables that it mentions, so any one can be
 * read with no other at hand.
 */
public final class EntryWriter {
  private static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();
  private static final int SMALL_BUFFER = 8 << 10;
  private static final int LARGEST_KEPT_BUFFER = 2 << 20;
  private static final int MOST_KEPT_DEFINITIONS = 10_000;

  private final Output out = new Output(SMALL_BUFFER, -1);
  private final IdentityHashMap<TableDefinition, Integer> numbers = new IdentityHashMap<>();
  private final IdentityHashMap<TableDefinition, byte[]> encoded = new IdentityHashMap<>();
  private byte[] compressed = new byte[0];
  private long commitMicros;

  /** The length of what has been added since the last batch, before compression. */
  public int size() {
    return out.position();
  }

  public void add(Entry entry) {
    if (entry instanceof RowChange change) {
      addRowChange(change);
    } else if (entry instanceof Begin begin) {
      commitMicros = begin.commitMicros();
      out.writeByte(Tag.BEGIN);
      out.writeLong(begin.csn());
      out.writeLong(begin.commitMicros());
      out.writeVarLong(begin.transactionId(), true);
      out.writeString(begin.origin());
    } else if (entry instanceof Truncate truncate) {
      List<Integer> tables = truncate.tables().stream().map(this::numberOf).toList();
      out.writeByte(Tag.TRUNCATE);
      Fields.writeList(out, tables, (to, table) -> to.writeVarInt(table, true));
      Fields.writeList(out, truncate.wholeAncestors(), Fields::writeName);
    } else if (entry instanceof SchemaChange change) {
      int table = numberOf(change.table());
      out.writeByte(Tag.SCHEMA_CHANGE);
      out.writeVarInt(table, true);
      out.writeString(change.action());
      Fields.writePairs(out, change.attributes());
    } else if (entry instanceof Entry.Ddl ddl) {
      int before = numberOf(ddl.before());
      int after = numberOf(ddl.table());
      out.writeByte(Tag.DDL);
      out.writeVarInt(before, true);
      out.writeVarInt(after, true);
      Fields.writeList(out, ddl.alterations(), AlterationFormat::write);
    } else if (entry instanceof Barrier barrier) {
      out.writeByte(Tag.BARRIER);
      // Any user of a source may be able to send a barrier, with a label of their choice.
      out.writeString(SequencesFormat.isOfSequences(barrier.label()) ? "" : barrier.label());
    } else if (entry instanceof Entry.Sequences sequences) {
      out.writeByte(Tag.BARRIER);
      out.writeString(SequencesFormat.label(sequences));
    } else {
      out.writeByte(Tag.COMMIT);
    }
  }

  /** Closes a batch of all that has been added, and begins the next. */
  public Batch take(Batch.Kind kind, String capture, Position position) {
    int rawLength = size();
    if (rawLength == 0) {
      return Batch.empty(kind, capture, position);
    }
    int bound = COMPRESSOR.maxCompressedLength(rawLength);
    byte[] scratch = compressed.length >= bound ? compressed : new byte[bound + (8 << 10)];
    int length = COMPRESSOR.compress(out.getBuffer(), 0, rawLength, scratch, 0);
    if (scratch.length <= LARGEST_KEPT_BUFFER) {
      compressed = scratch;
    }
    discard();
    return new Batch(
        kind, capture, position, commitMicros, rawLength, Arrays.copyOf(scratch, length));
  }

  private void discard() {
    if (out.getBuffer().length > LARGEST_KEPT_BUFFER) {
      out.setBuffer(new byte[SMALL_BUFFER], -1);
    }
    out.reset();
    numbers.clear();
    if (encoded.size() > MOST_KEPT_DEFINITIONS) {
      encoded.clear();
    }
  }

  private void addRowChange(RowChange change) {
    int table = numberOf(change.table());
    makeRoomOnce(change.size());
    out.writeByte(
        switch (change.operation()) {
          case INSERT -> Tag.INSERT;
          case UPDATE -> Tag.UPDATE;
          case DELETE -> Tag.DELETE;
        });
    out.writeVarInt(table, true);
    out.writeByte(
        (change.before() == null ? 0 : Tag.HAS_BEFORE)
            | (change.after() == null ? 0 : Tag.HAS_AFTER)
            | (change.tokens().isEmpty() ? 0 : Tag.HAS_TOKENS));
    addImage(change.before());
    addImage(change.after());
    if (!change.tokens().isEmpty()) {
      Fields.writePairs(out, change.tokens());
    }
  }

  // Doubling towards a very large row would need up to three times its size at once.
  private void makeRoomOnce(int rowSize) {
    if (rowSize > LARGEST_KEPT_BUFFER) {
      int position = out.position();
      out.setBuffer(Arrays.copyOf(out.getBuffer(), position + rowSize + SMALL_BUFFER), -1);
      out.setPosition(position);
    }
  }

  private void addImage(@Nullable Row image) {
    if (image != null) {
      out.writeVarInt(image.size(), true);
      out.writeBytes(image.data(), image.start(), image.size());
    }
  }

  private int numberOf(TableDefinition table) {
    Integer known = numbers.get(table);
    if (known != null) {
      return known;
    }
    byte[] definition = encoded.computeIfAbsent(table, TableFormat::encode);
    out.writeByte(Tag.TABLE);
    out.writeVarInt(definition.length, true);
    out.writeBytes(definition);
    int number = numbers.size();
    numbers.put(table, number);
    return number;
  }
}
