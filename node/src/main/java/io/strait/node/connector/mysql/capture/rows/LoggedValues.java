package io.strait.node.connector.mysql.capture.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import io.strait.node.connector.mysql.capture.ddl.BaseType;
import io.strait.node.connector.mysql.capture.ddl.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** How each type's values are read from a row image. */
final class LoggedValues {
  interface Decoder {
    void decode(ByteCursor in, TextRow row);
  }

  /** The type is what the table's definition says, which can be more than the log does. */
  static Decoder of(
      TableMapEvent.Stored stored, ColumnType declared, Encodings encodings, boolean mariaDb) {
    // Adding 0 makes a 0 of -0, as MariaDB's queries and so its loads do. Adding -0 changes
    // nothing.
    float zero = mariaDb ? 0f : -0f;
    ColumnType type = stored.column().type();
    int prefix = stored.prefixBytes();
    int scale = type.scale();
    return switch (type.base()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
          integer(type.base().bytes(), type.unsigned());
      case DECIMAL -> (in, row) -> PackedValues.decimal(in, type.length(), scale, row);
      case FLOAT ->
          (in, row) ->
              Texts.floating(Float.toString(Float.intBitsToFloat((int) in.number(4)) + zero), row);
      case DOUBLE ->
          (in, row) ->
              Texts.floating(Double.toString(Double.longBitsToDouble(in.number(8)) + zero), row);
      case BIT -> (in, row) -> row.unsigned(in.bigEndian((type.length() + 7) / 8));
      case YEAR ->
          (in, row) -> {
            int since1900 = in.octet();
            row.unsigned(since1900 == 0 ? 0 : 1900 + since1900);
          };
      case DATE -> PackedValues::date;
      case TIME -> (in, row) -> PackedValues.time(in, scale, row);
      case DATETIME -> (in, row) -> PackedValues.dateTime(in, scale, row);
      case TIMESTAMP -> (in, row) -> PackedValues.timestamp(in, scale, row);
      case ENUM -> label(type.labels(), prefix);
      case SET -> labels(type.labels(), prefix);
      case JSON -> (in, row) -> JsonText.write(in.slice((int) in.number(prefix)), row);
      case BINARY -> padded(declared.base(), type.length(), prefix);
      default -> {
        Encodings.Encoding form =
            type.collation().isEmpty() ? Texts::bytes : encodings.of(type.charset());
        yield stored.compressed() ? inflated(form, prefix) : prefixed(form, prefix);
      }
    };
  }

  private static Decoder integer(int bytes, boolean unsigned) {
    return unsigned
        ? (in, row) -> row.unsigned(in.number(bytes))
        : (in, row) -> row.signed(in.signed(bytes));
  }

  private static Decoder prefixed(Encodings.Encoding form, int prefix) {
    return (in, row) -> {
      int length = (int) in.number(prefix);
      form.write(in.data(), in.take(length), length, row);
    };
  }

  /** The log leaves out the zeros at the end. */
  private static Decoder padded(BaseType declared, int length, int prefix) {
    return (in, row) -> {
      byte[] value = Arrays.copyOf(in.copy((int) in.number(prefix)), length);
      switch (declared) {
        case UUID -> Texts.uuid(value, row);
        case INET4 -> Texts.inet4(value, 0, row);
        case INET6 -> Texts.inet6(value, row);
        default -> Texts.bytes(value, 0, length, row);
      }
    };
  }

  /** Number 0 is the empty text that stands for a value which was not among the labels. */
  private static Decoder label(List<String> labels, int bytes) {
    byte[][] texts =
        Stream.concat(Stream.of(""), labels.stream())
            .map(label -> label.getBytes(UTF_8))
            .toArray(byte[][]::new);
    return (in, row) -> {
      byte[] text = texts[(int) in.number(bytes)];
      row.put(text, 0, text.length);
    };
  }

  private static Decoder labels(List<String> labels, int bytes) {
    return (in, row) -> {
      StringJoiner text = new StringJoiner(",");
      for (long members = in.number(bytes); members != 0; members &= members - 1) {
        text.add(labels.get(Long.numberOfTrailingZeros(members)));
      }
      row.put(text.toString());
    };
  }

  /** MariaDB's COMPRESSED: a byte that says how, the length, and the deflated value. */
  private static Decoder inflated(Encodings.Encoding form, int prefix) {
    return (in, row) -> {
      ByteCursor stored = in.slice((int) in.number(prefix));
      int header = stored.left() == 0 ? 0 : stored.octet();
      byte[] value = header == 0 ? stored.copy(stored.left()) : inflate(stored, header, row);
      form.write(value, 0, value.length, row);
    };
  }

  private static byte[] inflate(ByteCursor stored, int header, TextRow row) {
    long length = stored.bigEndian(header & 7);
    row.room(length);
    byte[] value = new byte[(int) length];
    int deflated = stored.left();
    Inflater inflater = new Inflater((header & 8) != 0);
    try {
      inflater.setInput(stored.data(), stored.take(deflated), deflated);
      if (inflater.inflate(value) != length) {
        throw new DataFormatException();
      }
      return value;
    } catch (DataFormatException e) {
      throw new Inexact("a compressed value that cannot be read");
    } finally {
      inflater.end();
    }
  }

  private LoggedValues() {}
}
