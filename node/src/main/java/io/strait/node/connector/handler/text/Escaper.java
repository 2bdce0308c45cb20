package io.strait.node.connector.handler.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.props.FormatProps;
import io.strait.node.connector.handler.Bytes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes a value so that no delimiter or marker can be taken for a part of it: with backslashes, as
 * Hive reads them, or in quotes, as in CSV.
 */
final class Escaper {
  private final boolean quotes;
  private final boolean[] special = new boolean[256];
  private final byte[] nullMarker;
  private final byte[] missingMarker;
  private final Map<String, String> replacements = new LinkedHashMap<>();

  Escaper(FormatProps format) {
    FormatProps.Delimited delimited = format.delimited();
    quotes = delimited.quoted();
    nullMarker = delimited.nullValue().getBytes(UTF_8);
    missingMarker = delimited.missingValue().getBytes(UTF_8);
    delimited
        .inPlaceOfField()
        .ifPresent(text -> replacements.put(delimited.fieldDelimiter(), text));
    delimited.inPlaceOfLine().ifPresent(text -> replacements.put(format.lineDelimiter(), text));
    for (String begins :
        List.of(
            delimited.fieldDelimiter(), format.lineDelimiter(), "\n", "\r", quotes ? "\"" : "\\")) {
      special[begins.getBytes(UTF_8)[0] & 0xFF] = true;
    }
  }

  /** Where values are quoted, one that is not text is quoted only if it has to be. */
  void write(byte[] data, int from, int length, boolean isText, Bytes out) {
    int end = from + length;
    int plain = plainUpTo(data, from, end);
    if (plain < end && !replacements.isEmpty()) {
      String text = new String(data, from, length, UTF_8);
      for (var replacement : replacements.entrySet()) {
        text = text.replace(replacement.getKey(), replacement.getValue());
      }
      byte[] replaced = text.getBytes(UTF_8);
      protect(replaced, 0, replaced.length, plainUpTo(replaced, 0, replaced.length), isText, out);
    } else {
      protect(data, from, end, plain, isText, out);
    }
  }

  private void protect(byte[] data, int from, int end, int plain, boolean isText, Bytes out) {
    boolean likeMarker = is(nullMarker, data, from, end) || is(missingMarker, data, from, end);
    if (quotes && (isText || likeMarker || plain < end)) {
      quote(data, from, end, out);
    } else if (plain < end) {
      escape(data, from, end, out);
    } else if (likeMarker) {
      // Before n or r, a backslash would mean a line break.
      int at = from;
      while (at < end - 1 && (data[at] == 'n' || data[at] == 'r')) {
        at++;
      }
      out.write(data, from, at - from);
      out.write('\\');
      out.write(data, at, end - at);
    } else {
      out.write(data, from, end - from);
    }
  }

  private void escape(byte[] data, int from, int end, Bytes out) {
    for (int at = from; at < end; at++) {
      int plain = plainUpTo(data, at, end);
      out.write(data, at, plain - at);
      at = plain;
      if (at < end) {
        out.write('\\');
        out.write(data[at] == '\n' ? 'n' : data[at] == '\r' ? 'r' : data[at]);
      }
    }
  }

  private static void quote(byte[] data, int from, int end, Bytes out) {
    out.write('"');
    int start = from;
    for (int at = from; at < end; at++) {
      if (data[at] == '"') {
        out.write(data, start, at + 1 - start);
        start = at;
      }
    }
    out.write(data, start, end - start);
    out.write('"');
  }

  private int plainUpTo(byte[] data, int from, int end) {
    int at = from;
    while (at < end && !special[data[at] & 0xFF]) {
      at++;
    }
    return at;
  }

  private static boolean is(byte[] marker, byte[] data, int from, int end) {
    return end - from == marker.length
        && marker.length > 0
        && Arrays.equals(marker, 0, marker.length, data, from, end);
  }
}
