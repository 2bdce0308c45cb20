package io.strait.node.connector.oracle.capture;

/**
 * Marks the literals of one redo statement that could pass for calls. Debezium's parser drops a
 * literal's quotes, after which the text {@code EMPTY_CLOB()} is no different from the function. A
 * statement can come in pieces that end anywhere.
 */
final class Literals {
  static final String MARK = "\uFDD0";

  /** How EMPTY_CLOB, HEXTORAW and UNISTR begin, and the parser's own word for NULL. */
  private static final String BEGINNINGS = "EHU$" + MARK;

  private static final String UNSUPPORTED = "Unsupported";

  private boolean inLiteral;
  private boolean inName;
  private boolean opening;
  private int calls;
  private char previous;
  private int matched;

  String mark(String piece) {
    StringBuilder marked = new StringBuilder(piece.length() + 4);
    for (int i = 0; i < piece.length(); i++) {
      char c = piece.charAt(i);
      if (opening && BEGINNINGS.indexOf(c) >= 0) {
        marked.append(MARK);
      }
      opening = false;
      if (c == '\'' && !inName) {
        inLiteral = !inLiteral;
        opening = inLiteral && previous != '\'' && calls == 0;
      } else if (c == '"' && !inLiteral) {
        inName = !inName;
      } else if (!inLiteral && !inName) {
        outsideQuotes(c);
      }
      previous = c;
      marked.append(c);
    }
    return marked.toString();
  }

  /** Whether LogMiner gave up on a value, which the parser would take for NULL. */
  boolean lacksValue() {
    return matched == UNSUPPORTED.length();
  }

  private void outsideQuotes(char c) {
    if (c == '(' && (calls > 0 || Character.isLetter(previous))) {
      calls++;
    } else if (c == ')' && calls > 0) {
      calls--;
    }
    if (!lacksValue()) {
      matched = c == UNSUPPORTED.charAt(matched) ? matched + 1 : 0;
    }
  }
}
