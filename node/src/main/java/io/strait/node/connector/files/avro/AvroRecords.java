package io.strait.node.connector.files.avro;

import static java.util.Objects.requireNonNull;

import io.strait.config.props.FormatProps;
import io.strait.config.props.MetaColumn;
import io.strait.node.connector.files.FileFormat;
import io.strait.node.connector.files.Layout;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.MetaValues;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.ValueType;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Encodes changes as Avro data of the schemas in {@link AvroSchemas}. For Parquet, whose records
 * are flat, tokens and key columns are text.
 */
public abstract class AvroRecords implements FileFormat {
  private static final int NULL = 0;
  private static final int VALUE = 1;

  private final FormatProps format;
  private final MetaValues metaValues;
  private final Bytes scratch = new Bytes();
  private final Map<Shape, Layout> layouts = new WeakHashMap<>();
  private @Nullable BinaryEncoder reused;

  protected AvroRecords(FormatProps format) {
    this.format = format;
    metaValues = new MetaValues(format);
  }

  protected final Layout layout(Shape shape) {
    return layouts.computeIfAbsent(shape, any -> Layout.of(shape, format));
  }

  @Override
  public void write(Change change, Bytes bytes) {
    BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, reused);
    reused = out;
    try {
      for (MetaColumn meta : format.meta()) {
        writeMeta(meta, change, out);
      }
      if (format.kind().hasBothImages()) {
        writeImage(change.knownBefore(), change, out);
        writeImage(change.after(), change, out);
      } else {
        writeRow(change.row(), change, out);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private void writeMeta(MetaColumn meta, Change change, BinaryEncoder out) throws IOException {
    boolean nests = format.kind() != FormatProps.Kind.PARQUET;
    scratch.cut(0);
    if (nests && meta.kind() == MetaColumn.Kind.ALL_TOKENS) {
      out.writeMapStart();
      out.setItemCount(change.tokens().size());
      for (var token : change.tokens().entrySet()) {
        out.writeString(token.getKey());
        out.writeString(token.getValue());
      }
      out.writeMapEnd();
    } else if (nests && meta.kind() == MetaColumn.Kind.PRIMARY_KEY_COLUMNS) {
      List<String> key = change.shape().definition().key();
      out.writeArrayStart();
      out.setItemCount(key.size());
      for (String column : key) {
        out.writeString(column);
      }
      out.writeArrayEnd();
    } else if (!metaValues.write(meta, change, scratch)) {
      out.writeIndex(NULL);
    } else if (MetaValues.isNumber(meta)) {
      out.writeIndex(VALUE);
      out.writeLong(Long.parseLong(scratch.toString()));
    } else {
      out.writeIndex(VALUE);
      out.writeBytes(scratch.array(), 0, scratch.size());
    }
  }

  private void writeImage(@Nullable Row row, Change change, BinaryEncoder out) throws IOException {
    out.writeIndex(row == null ? NULL : VALUE);
    if (row != null) {
      writeRow(row, change, out);
    }
  }

  private void writeRow(@Nullable Row row, Change change, BinaryEncoder out) throws IOException {
    List<Layout.Field> columns = layout(change.shape()).columns();
    int field = row == null ? 0 : row.start();
    for (int column = 0; column < columns.size(); column++) {
      int length = row == null ? Row.NULL : row.lengthAt(field);
      out.writeIndex(length < 0 ? NULL : VALUE);
      if (row != null && length >= 0) {
        writeValue(columns.get(column), row, field, change, column, out);
      }
      if (format.kind().hasBothImages()) {
        out.writeBoolean(length == Row.ABSENT);
      } else if (length == Row.ABSENT && change.kind() == Change.Kind.UPDATE) {
        throw change.lacking(column);
      }
      field += Integer.BYTES + Math.max(0, length);
    }
  }

  private static void writeValue(
      Layout.Field type, Row row, int field, Change change, int column, BinaryEncoder out)
      throws IOException {
    if (type.type() == ValueType.STRING && type.source().kind() == DataType.Kind.BOOLEAN) {
      out.writeString(Boolean.toString(row.data()[field + Integer.BYTES] == 't'));
      return;
    }
    if (type.type() == ValueType.STRING) {
      out.writeBytes(row.data(), field + Integer.BYTES, row.lengthAt(field));
      return;
    }
    String text = requireNonNull(Images.text(row, field));
    Object value;
    try {
      value = type.type().parse(text, type.source());
    } catch (IllegalArgumentException unfit) {
      throw change.unfit(
          column,
          "the file's " + type.type().name().toLowerCase(Locale.ROOT) + " type cannot hold " + text,
          "Set format.treatAllColumnsAsStrings=true, or make the column text with COLMAP.");
    }
    switch (type.type()) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case INT, DATE -> out.writeInt((Integer) value);
      case FLOAT -> out.writeFloat((Float) value);
      case DOUBLE -> out.writeDouble((Double) value);
      case DECIMAL -> out.writeBytes(((BigDecimal) value).unscaledValue().toByteArray());
      case BINARY -> out.writeBytes((byte[]) value);
      default -> out.writeLong((Long) value);
    }
  }
}
