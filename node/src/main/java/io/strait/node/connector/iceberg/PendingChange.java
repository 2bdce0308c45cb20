package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.handler.Shape;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.format.TableFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One thing that is to happen to a table. Rows are in text, by the last {@link Columns} before. */
sealed interface PendingChange {
  /** The table has these columns from here on. */
  record Columns(TableDefinition definition, List<Alteration> alterations)
      implements PendingChange {
    /** The places of the columns by which a row is found: the key, unless the log has others. */
    int[] identity() {
      List<Column> all = definition.columns();
      int[] key = new Shape(definition.name(), definition).key();
      int[] logged =
          IntStream.range(0, all.size()).filter(at -> all.get(at).identifying()).toArray();
      if (logged.length == 0) {
        return key.length > 0 ? key : IntStream.range(0, all.size()).toArray();
      }
      return key.length > 0 && IntStream.of(key).allMatch(at -> all.get(at).identifying())
          ? key
          : logged;
    }

    /** Whether no two rows have one identity. */
    boolean isKeyed() {
      return !definition.key().isEmpty();
    }
  }

  /** An insert has no row before, and a delete none after. */
  record Changed(@Nullable Row before, @Nullable Row after, long csn, boolean loaded)
      implements PendingChange {}

  /** A row of a history. */
  record Appended(Row row) implements PendingChange {}

  record Emptied() implements PendingChange {}

  default void write(Output out) {
    if (this instanceof Columns columns) {
      TableDefinition table = columns.definition();
      byte[] encoded =
          TableFormat.encode(table, Map.of(0L, new Entry.Ddl(table, table, columns.alterations())));
      out.writeByte('C');
      write(new Row(encoded, 0, encoded.length), out);
    } else if (this instanceof Changed change) {
      out.writeByte(change.loaded() ? 'L' : 'R');
      write(change.before(), out);
      write(change.after(), out);
      out.writeLong(change.csn());
    } else if (this instanceof Appended appended) {
      out.writeByte('A');
      write(appended.row(), out);
    } else {
      out.writeByte('T');
    }
    out.flush();
  }

  static PendingChange read(Input in) {
    byte kind = in.readByte();
    return switch (kind) {
      case 'C' -> {
        byte[] encoded = requireNonNull(readRow(in)).data();
        yield new Columns(
            TableFormat.decode(encoded),
            requireNonNull(TableFormat.decodeChanges(encoded).get(0L)).alterations());
      }
      case 'L', 'R' -> new Changed(readRow(in), readRow(in), in.readLong(), kind == 'L');
      case 'A' -> new Appended(requireNonNull(readRow(in)));
      case 'T' -> new Emptied();
      default -> throw FormatException.newerThanThisRelease("a change for an Iceberg table");
    };
  }

  private static void write(@Nullable Row row, Output out) {
    out.writeInt(row == null ? -1 : row.size());
    if (row != null) {
      out.writeBytes(row.data(), row.start(), row.size());
    }
  }

  private static @Nullable Row readRow(Input in) {
    int size = in.readInt();
    return size < 0 ? null : new Row(in.readBytes(size), 0, size);
  }
}
