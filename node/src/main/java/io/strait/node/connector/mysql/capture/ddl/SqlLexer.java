package io.strait.node.connector.mysql.capture.ddl;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** Cuts a statement into tokens as the server does. A comment that the server runs is code. */
final class SqlLexer {
  private static final String ESCAPED = "0btnrZ";
  private static final String UNESCAPED = "\0\b\t\n\r\032";

  private final byte[] sql;
  private final boolean ansiQuotes;
  private final boolean backslashEscapes;
  private int at;
  private boolean inVersionedComment;

  SqlLexer(byte[] utf8, boolean ansiQuotes, boolean backslashEscapes) {
    this.sql = utf8;
    this.ansiQuotes = ansiQuotes;
    this.backslashEscapes = backslashEscapes;
  }

  Token next() {
    skipSpace();
    int start = at;
    int first = peek(0);
    if (first < 0) {
      return token(Token.Kind.END, start);
    } else if (first == '`' || (first == '"' && ansiQuotes)) {
      return quoted(Token.Kind.QUOTED_NAME, false);
    } else if (first == '\'' || first == '"') {
      return quoted(Token.Kind.STRING, backslashEscapes);
    } else if (!isOfWord(first)) {
      at++;
      return token(Token.Kind.SYMBOL, start);
    }
    skipDigits();
    if (at > start && peek(0) == '.' && !isOfWord(peek(1), false)) {
      at++;
      skipDigits();
      return token(Token.Kind.NUMBER, start);
    }
    int digitsEnd = at;
    while (isOfWord(peek(0))) {
      at++;
    }
    return token(at == digitsEnd ? Token.Kind.NUMBER : Token.Kind.WORD, start);
  }

  private Token token(Token.Kind kind, int start) {
    return new Token(kind, Arrays.copyOfRange(sql, start, at), start, at);
  }

  private Token quoted(Token.Kind kind, boolean escapes) {
    int start = at;
    int quote = sql[at++];
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    while (at < sql.length && (peek(0) != quote || peek(1) == quote)) {
      int next = sql[at++];
      if (next == quote) {
        at++;
      } else if (next == '\\' && escapes && at < sql.length) {
        next = sql[at++];
        if (next == '%' || next == '_') {
          value.write('\\');
        } else if (ESCAPED.indexOf(next) >= 0) {
          next = UNESCAPED.charAt(ESCAPED.indexOf(next));
        }
      }
      value.write(next);
    }
    at = Math.min(at + 1, sql.length);
    return new Token(kind, value.toByteArray(), start, at);
  }

  private void skipSpace() {
    while (at < sql.length) {
      if (peek(0) <= ' ') {
        at++;
      } else if (isAt("#") || (isAt("--") && peek(2) <= ' ')) {
        skipPast("\n");
      } else if (isAt("/*!") || isAt("/*M!")) {
        skipPast("!");
        skipDigits();
        inVersionedComment = true;
      } else if (isAt("/*")) {
        at += 2;
        skipPast("*/");
      } else if (inVersionedComment && isAt("*/")) {
        at += 2;
        inVersionedComment = false;
      } else {
        return;
      }
    }
  }

  private void skipPast(String end) {
    while (at < sql.length && !isAt(end)) {
      at++;
    }
    at = Math.min(at + end.length(), sql.length);
  }

  private void skipDigits() {
    while (peek(0) >= '0' && peek(0) <= '9') {
      at++;
    }
  }

  private boolean isAt(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (peek(i) != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private int peek(int ahead) {
    return at + ahead < sql.length ? sql[at + ahead] & 0xFF : -1;
  }

  private static boolean isOfWord(int next) {
    return isOfWord(next, true);
  }

  private static boolean isOfWord(int next, boolean orDigit) {
    return next >= 0x80
        || next == '_'
        || next == '$'
        || Character.isLetter(next)
        || (orDigit && Character.isDigit(next));
  }
}
