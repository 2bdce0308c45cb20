package io.strait.node.connector.mysql.capture.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/**
 * A piece of a statement.
 *
 * @param value without quotes or escapes; a string's bytes need not be text
 * @param start where it stands in the statement
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Token(Kind kind, byte[] value, int start, int end) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SYMBOL,
    END
  }

  static String quotedName(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  String text() {
    return new String(value, UTF_8);
  }

  /** A key word in lower case, or a symbol; empty for all else. */
  String word() {
    return kind == Kind.WORD || kind == Kind.SYMBOL ? text().toLowerCase(Locale.ROOT) : "";
  }
}
