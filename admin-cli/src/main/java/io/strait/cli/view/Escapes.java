package io.strait.cli.view;

import java.util.HexFormat;

/** Makes text safe to show on one line of a terminal. */
final class Escapes {
  private Escapes() {}

  /** Spells out line ends, control characters but the tab, and marks that reorder text. */
  static String line(String text) {
    var safe = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '\n' || c == '\r') {
        safe.append(c == '\n' ? "\\n" : "\\r");
      } else if ((Character.isISOControl(c) && c != '\t') || reorders(c)) {
        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  private static boolean reorders(char c) {
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  }
}
