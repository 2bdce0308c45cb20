package io.strait.node.connector.postgres.session;

import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;

/** Rows in the text form of COPY: tabs between values, backslash escapes, {@code \N} for NULL. */
public final class CopyText {
  private static final String PLAIN = "\\\t\n\r\b\f\013";
  private static final String ESCAPED = "\\tnrbfv";

  /** One line as the server sends it, with its line feed. */
  public static Row parse(byte[] line, int columns) {
    RowBuilder row = new RowBuilder(line.length + columns * Integer.BYTES);
    int at = 0;
    for (int column = 0; column < columns; column++, at++) {
      if (line[at] == '\\' && line[at + 1] == 'N') {
        row.mark(Row.NULL);
        at += 2;
        continue;
      }
      int start = at;
      int end = at; // unescaping only shortens, so it is done in place
      for (byte next = line[at]; next != '\t' && next != '\n'; next = line[++at]) {
        line[end++] = next == '\\' ? (byte) PLAIN.charAt(ESCAPED.indexOf(line[++at])) : next;
      }
      row.value(line, start, end - start);
    }
    return row.build();
  }

  /** The most bytes that {@link #write} can need for this row. */
  public static int longest(Row row) {
    return 2 * row.size() + 1;
  }

  /** Writes a line at a place in the buffer, and returns the place after it. */
  public static int write(Row row, byte[] buffer, int from) {
    byte[] data = row.data();
    int at = from;
    for (int field = row.start(); field < row.end(); field = row.next(field)) {
      if (field > row.start()) {
        buffer[at++] = '\t';
      }
      if (row.lengthAt(field) == Row.NULL) {
        buffer[at++] = '\\';
        buffer[at++] = 'N';
      }
      for (int i = field + Integer.BYTES, end = row.next(field); i < end; i++) {
        byte next = data[i];
        if (next == '\\' || (next >= '\b' && next <= '\r')) {
          buffer[at++] = '\\';
          next = (byte) ESCAPED.charAt(PLAIN.indexOf(next));
        }
        buffer[at++] = next;
      }
    }
    buffer[at++] = '\n';
    return at;
  }

  private CopyText() {}
}
