package io.strait.config.syntax;

import io.strait.config.InputException;

/**
 * Text that a user wrote, and where it came from.
 *
 * @param firstLine the number, in its file, of the text's first line
 */
public record Source(String name, int firstLine, String text) {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  /** {@code file:line:column}, counted from 1. LF, CR LF and CR each end a line. */
  public String locate(int offset) {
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
