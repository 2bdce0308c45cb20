package io.strait.node.connector.postgres.apply;

import io.strait.node.spi.value.BinaryType;
import io.strait.persistence.change.Row;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/** Binds columns of rows as array parameters in binary form, by copying their fields. */
final class ColumnArrays {
  private static final int HEADER_BYTES = 20;

  /** The columns are in ascending order. Returns the number of the next parameter. */
  static int bind(PreparedStatement statement, int first, List<Row> rows, List<Binding> columns)
      throws SQLException {
    int[] fields = new int[rows.size()];
    Arrays.setAll(fields, i -> rows.get(i).start());
    int parameter = first;
    int reached = 0;
    for (Binding column : columns) {
      int size = HEADER_BYTES;
      for (int i = 0; i < fields.length; i++) {
        Row row = rows.get(i);
        int field = fields[i];
        for (int skipped = reached; skipped < column.index(); skipped++) {
          field = row.next(field);
        }
        fields[i] = field;
        size += row.next(field) - field;
      }
      reached = column.index();
      // The driver copies the bytes during this call, so the fields can move on afterwards.
      statement.setObject(parameter++, new FieldArray(column.sentAs(), rows, fields, size));
    }
    return parameter;
  }

  private static final class FieldArray extends PGobject implements PGBinaryObject {
    private final BinaryType element;
    private final List<Row> rows;
    private final int[] fields;
    private final int size;

    FieldArray(BinaryType element, List<Row> rows, int[] fields, int size) {
      this.element = element;
      this.rows = rows;
      this.fields = fields;
      this.size = size;
      setType(element.arrayTypeName());
    }

    @Override
    public int lengthInBytes() {
      return size;
    }

    @Override
    public void toBytes(byte[] bytes, int offset) {
      // One dimension, maybe with NULLs, of this type and length, counted from 1.
      ByteBuffer.wrap(bytes, offset, HEADER_BYTES)
          .putInt(1)
          .putInt(1)
          .putInt(element.id())
          .putInt(fields.length)
          .putInt(1);
      int at = offset + HEADER_BYTES;
      for (int i = 0; i < fields.length; i++) {
        Row row = rows.get(i);
        int length = row.next(fields[i]) - fields[i];
        System.arraycopy(row.data(), fields[i], bytes, at, length);
        at += length;
      }
    }

    @Override
    public String getValue() {
      throw new IllegalStateException("the driver would not send " + getType() + " as binary");
    }

    @Override
    public void setByteValue(byte[] value, int offset) {
      throw new UnsupportedOperationException();
    }
  }

  private ColumnArrays() {}
}
