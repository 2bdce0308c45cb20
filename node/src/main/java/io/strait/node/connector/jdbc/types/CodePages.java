package io.strait.node.connector.jdbc.types;

import java.nio.charset.Charset;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Windows' code pages of one byte leave some of the bytes 80 to 9F unassigned, and Java refuses
 * those. Windows and the databases store them, and read each as the control character of its
 * number. They are common wherever UTF-8 was once put into such a column.
 */
final class CodePages {
  private static final Pattern WINDOWS = Pattern.compile("(x-)?windows-(125\\d|874)");
  private static final char UNKNOWN = '\uFFFD';

  /** The characters that the servers have in this set, and Java has not. */
  static String controlsOf(Charset charset) {
    return IntStream.rangeClosed(0x80, 0x9F)
        .filter(
            code ->
                WINDOWS.matcher(charset.name()).matches()
                    && new String(new byte[] {(byte) code}, charset).charAt(0) == UNKNOWN)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }

  private CodePages() {}
}
