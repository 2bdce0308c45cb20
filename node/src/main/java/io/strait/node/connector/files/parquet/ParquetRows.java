package io.strait.node.connector.files.parquet;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.files.Layout;
import io.strait.node.connector.handler.ValueType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.Decoder;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Turns the records that {@link AvroRecords} encoded into Parquet's, under their true names. */
final class ParquetRows extends WriteSupport<Decoder> {
  private static final int DECIMAL_BYTES = 16;

  private final String table;
  private final List<Layout.Field> fields;
  private @Nullable RecordConsumer consumer;

  ParquetRows(String table, List<Layout.Field> fields) {
    this.table = table;
    this.fields = fields;
  }

  @Override
  @SuppressWarnings("deprecation") // it is abstract
  public WriteContext init(Configuration unused) {
    return context();
  }

  @Override
  public WriteContext init(ParquetConfiguration unused) {
    return context();
  }

  private WriteContext context() {
    return new WriteContext(
        new MessageType(table, fields.stream().map(ParquetRows::type).toList()), Map.of());
  }

  @Override
  public void prepareForWrite(RecordConsumer next) {
    consumer = next;
  }

  @Override
  public void write(Decoder in) {
    RecordConsumer out = requireNonNull(consumer);
    out.startMessage();
    try {
      for (int index = 0; index < fields.size(); index++) {
        if (in.readIndex() > 0) {
          Layout.Field field = fields.get(index);
          out.startField(field.name(), index);
          copy(field.type(), in, out);
          out.endField(field.name(), index);
        }
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    out.endMessage();
  }

  private static void copy(ValueType type, Decoder in, RecordConsumer out) throws IOException {
    switch (type) {
      case BOOLEAN -> out.addBoolean(in.readBoolean());
      case INT, DATE -> out.addInteger(in.readInt());
      case LONG, TIMESTAMP, INSTANT -> out.addLong(in.readLong());
      case FLOAT -> out.addFloat(in.readFloat());
      case DOUBLE -> out.addDouble(in.readDouble());
      case STRING, BINARY -> out.addBinary(Binary.fromConstantByteArray(bytes(in)));
      case DECIMAL -> out.addBinary(Binary.fromConstantByteArray(widened(bytes(in))));
    }
  }

  private static byte[] bytes(Decoder in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFixed(bytes);
    return bytes;
  }

  /** Not every reader takes a decimal of varying length. */
  private static byte[] widened(byte[] unscaled) {
    byte[] wide = new byte[DECIMAL_BYTES];
    Arrays.fill(wide, (byte) (unscaled[0] < 0 ? -1 : 0));
    System.arraycopy(unscaled, 0, wide, DECIMAL_BYTES - unscaled.length, unscaled.length);
    return wide;
  }

  private static Type type(Layout.Field field) {
    var type =
        switch (field.type()) {
          case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
          case INT -> Types.optional(PrimitiveTypeName.INT32);
          case LONG -> Types.optional(PrimitiveTypeName.INT64);
          case FLOAT -> Types.optional(PrimitiveTypeName.FLOAT);
          case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
          case BINARY -> Types.optional(PrimitiveTypeName.BINARY);
          case STRING ->
              Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
          case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
          case DECIMAL ->
              Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                  .length(DECIMAL_BYTES)
                  .as(
                      LogicalTypeAnnotation.decimalType(
                          field.source().scale(), field.source().size()));
          case TIMESTAMP, INSTANT ->
              Types.optional(PrimitiveTypeName.INT64)
                  .as(
                      LogicalTypeAnnotation.timestampType(
                          field.type() == ValueType.INSTANT,
                          LogicalTypeAnnotation.TimeUnit.MICROS));
        };
    return type.named(field.name());
  }
}
