package io.strait.node.connector.handler.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.props.FormatProps;
import io.strait.config.props.MetaColumn;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.MetaValues;
import io.strait.node.connector.handler.RecordFormat;
import io.strait.node.connector.handler.Shape;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** {@code delimitedtext}: the fields that describe a change, then its row. */
final class DelimitedText implements RecordFormat {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  /** {@code before} is the delimiter and, if they are wanted, the column's name and another. */
  private static final class Field {
    final byte[] before;
    final DataType.Kind kind;

    Field(byte[] before, DataType.Kind kind) {
      this.before = before;
      this.kind = kind;
    }
  }

  /** The constants are by meta column, and null where it is none. */
  private static final class Layout {
    final byte[] @Nullable [] constants;
    final Field[] fields;

    Layout(byte[] @Nullable [] constants, Field[] fields) {
      this.constants = constants;
      this.fields = fields;
    }
  }

  private final MetaColumn[] meta;
  private final MetaValues metaValues;
  private final Escaper escaper;
  private final boolean columnNames;
  private final byte[] delimiter;
  private final byte[] nullMarker;
  private final byte[] missingMarker;
  private final Bytes scratch = new Bytes();
  private final Map<Shape, Layout> layouts = new WeakHashMap<>();

  DelimitedText(FormatProps format) {
    meta = format.meta().toArray(MetaColumn[]::new);
    metaValues = new MetaValues(format);
    escaper = new Escaper(format);
    columnNames = format.delimited().columnNames();
    delimiter = format.delimited().fieldDelimiter().getBytes(UTF_8);
    nullMarker = format.delimited().nullValue().getBytes(UTF_8);
    missingMarker = format.delimited().missingValue().getBytes(UTF_8);
  }

  @Override
  public void write(Change change, Bytes out) {
    Layout layout = layouts.get(change.shape());
    if (layout == null) {
      layout = layout(change);
      layouts.put(change.shape(), layout);
    }
    for (int i = 0; i < meta.length; i++) {
      byte[] constant = layout.constants[i];
      if (constant != null) {
        out.write(constant);
      } else {
        writeMeta(i, change, out);
      }
    }
    Row row = change.row();
    int at = row == null ? 0 : row.start();
    for (Field field : layout.fields) {
      out.write(field.before);
      int length = row == null ? Row.ABSENT : row.lengthAt(at);
      at += Integer.BYTES;
      if (row == null || length < 0) {
        out.write(length == Row.NULL ? nullMarker : missingMarker);
      } else {
        writeValue(field.kind, row.data(), at, length, out);
        at += length;
      }
    }
  }

  private void writeMeta(int index, Change change, Bytes out) {
    if (index > 0) {
      out.write(delimiter);
    }
    scratch.cut(0);
    if (metaValues.write(meta[index], change, scratch)) {
      escaper.write(scratch.array(), 0, scratch.size(), false, out);
    } else {
      out.write(nullMarker);
    }
  }

  private void writeValue(DataType.Kind kind, byte[] data, int from, int length, Bytes out) {
    if (kind == DataType.Kind.BOOLEAN) {
      out.write(data[from] == 't' ? TRUE : FALSE);
    } else if (kind == DataType.Kind.BYTES) {
      byte[] encoded = TextFormats.base64(data, from, length);
      escaper.write(encoded, 0, encoded.length, true, out);
    } else {
      escaper.write(data, from, length, !kind.isNumber(), out);
    }
  }

  private Layout layout(Change first) {
    byte[] @Nullable [] constants = new byte[meta.length][];
    for (int i = 0; i < meta.length; i++) {
      if (MetaValues.isConstant(meta[i])) {
        var constant = new Bytes();
        writeMeta(i, first, constant);
        constants[i] = constant.toArray();
      }
    }
    List<Field> fields = new ArrayList<>();
    for (Column column : first.shape().columns()) {
      var before = new Bytes();
      if (meta.length > 0 || !fields.isEmpty()) {
        before.write(delimiter);
      }
      if (columnNames) {
        byte[] name = column.name().getBytes(UTF_8);
        escaper.write(name, 0, name.length, false, before);
        before.write(delimiter);
      }
      fields.add(new Field(before.toArray(), column.type().kind()));
    }
    return new Layout(constants, fields.toArray(Field[]::new));
  }
}
