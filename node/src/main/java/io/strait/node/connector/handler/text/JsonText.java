package io.strait.node.connector.handler.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.props.FormatProps;
import io.strait.config.props.MetaColumn;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.MetaValues;
import io.strait.node.connector.handler.RecordFormat;
import io.strait.node.connector.handler.Shape;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * {@code json}, which has the row {@code before} and {@code after}, and {@code json_row}, which has
 * its columns beside the other fields. An absent value has no key.
 */
final class JsonText implements RecordFormat {
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[] BEFORE = key("before");
  private static final byte[] AFTER = key("after");

  /** The names, each with its quotes and colon. */
  private record Keys(List<byte[]> meta, List<byte[]> columns) {}

  private final FormatProps format;
  private final MetaValues metaValues;
  private final Bytes scratch = new Bytes();
  private final Map<Shape, Keys> keysByShape = new WeakHashMap<>();

  JsonText(FormatProps format) {
    this.format = format;
    metaValues = new MetaValues(format);
  }

  @Override
  public void write(Change change, Bytes out) {
    Keys keys = keysByShape.computeIfAbsent(change.shape(), this::keys);
    out.write('{');
    for (int i = 0; i < keys.meta().size(); i++) {
      member(keys.meta().get(i), out);
      writeMeta(format.meta().get(i), change, out);
    }
    if (format.kind().hasBothImages()) {
      image(BEFORE, change.knownBefore(), change.shape(), keys, out);
      image(AFTER, change.after(), change.shape(), keys, out);
    } else if (change.row() != null) {
      columns(change.row(), change.shape(), keys, out);
    }
    out.write('}');
  }

  private void writeMeta(MetaColumn meta, Change change, Bytes out) {
    scratch.cut(0);
    if (meta.kind() == MetaColumn.Kind.ALL_TOKENS) {
      out.write('{');
      change
          .tokens()
          .forEach(
              (name, value) -> {
                member(key(name), out);
                JsonValues.string(value, out);
              });
      out.write('}');
    } else if (meta.kind() == MetaColumn.Kind.PRIMARY_KEY_COLUMNS) {
      out.write('[');
      change.shape().definition().key().forEach(name -> member(quoted(name).toArray(), out));
      out.write(']');
    } else if (!metaValues.write(meta, change, scratch)) {
      out.write(NULL);
    } else if (MetaValues.isNumber(meta)) {
      out.write(scratch.array(), 0, scratch.size());
    } else {
      JsonValues.string(scratch.array(), 0, scratch.size(), out);
    }
  }

  private void image(byte[] name, @Nullable Row row, Shape shape, Keys keys, Bytes out) {
    if (row != null) {
      member(name, out);
      out.write('{');
      columns(row, shape, keys, out);
      out.write('}');
    }
  }

  private void columns(Row row, Shape shape, Keys keys, Bytes out) {
    for (int field = row.start(), column = 0;
        field < row.end();
        field = row.next(field), column++) {
      int length = row.lengthAt(field);
      if (length >= 0) {
        member(keys.columns().get(column), out);
        DataType.Kind kind = shape.columns().get(column).type().kind();
        JsonValues.value(kind, row.data(), field + Integer.BYTES, length, format.allStrings(), out);
      } else if (length == Row.NULL && !format.omitNulls()) {
        member(keys.columns().get(column), out);
        out.write(NULL);
      }
    }
  }

  /** No value ends in an opening bracket, so the last byte tells whether this one is the first. */
  private static void member(byte[] start, Bytes out) {
    byte last = out.array()[out.size() - 1];
    if (last != '{' && last != '[') {
      out.write(',');
    }
    out.write(start);
  }

  private Keys keys(Shape shape) {
    List<String> meta = format.meta().stream().map(MetaColumn::name).toList();
    return new Keys(
        (format.kind().hasBothImages() ? meta : shape.besideColumns(meta))
            .stream().map(JsonText::key).toList(),
        shape.columnNames().stream().map(JsonText::key).toList());
  }

  private static byte[] key(String name) {
    Bytes key = quoted(name);
    key.write(':');
    return key.toArray();
  }

  private static Bytes quoted(String text) {
    var quoted = new Bytes();
    JsonValues.string(text, quoted);
    return quoted;
  }
}
