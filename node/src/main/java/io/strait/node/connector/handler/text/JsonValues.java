package io.strait.node.connector.handler.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.handler.Bytes;
import io.strait.persistence.change.DataType;
import java.util.HexFormat;

/** Writes values as JSON, straight from their bytes in UTF-8. */
final class JsonValues {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private JsonValues() {}

  static void value(
      DataType.Kind kind, byte[] data, int from, int length, boolean asString, Bytes out) {
    if (kind == DataType.Kind.BYTES) {
      string(TextFormats.base64(data, from, length), out);
    } else if (kind == DataType.Kind.BOOLEAN) {
      byte[] word = data[from] == 't' ? TRUE : FALSE;
      if (asString) {
        string(word, out);
      } else {
        out.write(word);
      }
    } else if (!asString && kind.isNumber() && isJsonNumber(data, from, length)) {
      out.write(data, from, length);
    } else {
      string(data, from, length, out);
    }
  }

  static void string(String text, Bytes out) {
    string(text.getBytes(UTF_8), out);
  }

  private static void string(byte[] text, Bytes out) {
    string(text, 0, text.length, out);
  }

  /** Also escapes U+0085, U+2028 and U+2029, at which some readers end a line. */
  static void string(byte[] data, int from, int length, Bytes out) {
    out.write('"');
    int end = from + length;
    int start = from;
    for (int at = from; at < end; at++) {
      int c = data[at] & 0xFF;
      int width = 1;
      if (c == 0xC2 && at + 1 < end && data[at + 1] == (byte) 0x85) {
        c = 0x85;
        width = 2;
      } else if (c == 0xE2
          && at + 2 < end
          && data[at + 1] == (byte) 0x80
          && (data[at + 2] & 0xFE) == 0xA8) {
        c = 0x2028 + (data[at + 2] & 1);
        width = 3;
      } else if (c >= ' ' && c != '"' && c != '\\') {
        continue;
      }
      out.write(data, start, at - start);
      escape(c, out);
      start = at + width;
    }
    out.write(data, start, end - start);
    out.write('"');
  }

  private static void escape(int c, Bytes out) {
    out.write('\\');
    switch (c) {
      case '"', '\\' -> out.write(c);
      case '\n' -> out.write('n');
      case '\r' -> out.write('r');
      case '\t' -> out.write('t');
      default -> out.text("u" + HexFormat.of().toHexDigits((short) c));
    }
  }

  /** JSON has no NaN, no Infinity and no leading zeros. */
  private static boolean isJsonNumber(byte[] data, int from, int length) {
    int end = from + length;
    int first = length > 0 && data[from] == '-' ? from + 1 : from;
    return first < end
        && isDigit(data[first])
        && isDigit(data[end - 1])
        && (data[first] != '0' || first + 1 == end || !isDigit(data[first + 1]));
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
