package io.strait.config.syntax;

import io.strait.config.InputException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Text that a user wrote, and where it came from.
 *
 * @param firstLine the number, in its file, of the text's first line
 * @param places for text that was put together from several sources, where an offset came from
 */
public record Source(
    String name, int firstLine, String text, @Nullable IntFunction<String> places) {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  public Source(String name, int firstLine, String text) {
    this(name, firstLine, text, null);
  }

  /** {@code file:line:column}, counted from 1. LF, CR LF and CR each end a line. */
  public String locate(int offset) {
    if (places != null) {
      return places.apply(offset);
    }
    int line = firstLine;
    int lineStart = offset > 0 && text.charAt(0) == BYTE_ORDER_MARK ? 1 : 0;
    for (int at = 0; at < offset; at++) {
      char c = text.charAt(at);
      if (c == '\n' || (c == '\r' && !text.startsWith("\n", at + 1))) {
        line++;
        lineStart = at + 1;
      }
    }
    return name + ":" + line + ":" + (text.codePointCount(lineStart, offset) + 1);
  }

  public InputException error(int offset, String causeAndRemedy) {
    return new InputException(locate(offset) + ": " + causeAndRemedy);
  }
}
