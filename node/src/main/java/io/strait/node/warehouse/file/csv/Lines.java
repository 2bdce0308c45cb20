package io.strait.node.warehouse.file.csv;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A file's numbered lines, whatever ends them. Lines can be put back. */
final class Lines {
  /** In characters. */
  static final int LONGEST = 4 << 20;

  /** In place of bytes that the encoding lacks. Unlike U+FFFD, no text has it. */
  static final String UNDECODABLE = "\uFFFF";

  /** The text of one that is longer than {@link #LONGEST} is cut just past that. */
  record Line(long number, String text) {}

  private final LineNumberReader characters;
  private final Deque<Line> putBack = new ArrayDeque<>();
  private long number;

  /** A byte order mark beats the stated encoding. */
  Lines(InputStream bytes, String encoding) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    CharsetDecoder decoder =
        Charset.forName(requireNonNullElse(marked.getBOMCharsetName(), encoding))
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(UNDECODABLE);
    characters = new LineNumberReader(new InputStreamReader(marked, decoder));
  }

  /** Null at the end. */
  @Nullable Line next() throws IOException {
    if (!putBack.isEmpty()) {
      return putBack.pop();
    }
    int next = characters.read();
    if (next < 0) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    for (; next >= 0 && next != '\n'; next = characters.read()) {
      if (text.length() <= LONGEST) {
        text.append((char) next);
      }
    }
    return new Line(++number, text.toString());
  }

  void putBack(List<Line> lines) {
    for (int i = lines.size() - 1; i >= 0; i--) {
      putBack.push(lines.get(i));
    }
  }
}
