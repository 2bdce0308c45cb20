package io.strait.node.connector.jdbc.types;

import java.text.Normalizer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a collation of MySQL or MariaDB disregards when it compares two texts. Accents count as
 * disregarded only where that holds for every Latin letter: in Swedish, ä is no a.
 */
public record TextMatch(boolean caseBlind, boolean accentBlind, boolean ignoresEndBlanks) {
  private static final String ACCENTED =
      IntStream.rangeClosed('À', 'ž')
          .mapToObj(Character::toString)
          .filter(letter -> !Normalizer.isNormalized(letter, Normalizer.Form.NFD))
          .collect(Collectors.joining());
  private static final String PLAIN =
      Normalizer.normalize(ACCENTED, Normalizer.Form.NFD).replaceAll("\\p{M}", "");

  /** {@code collation} is empty for a column that holds no text. */
  public static TextMatch of(String collation) {
    return new TextMatch(
        collation.endsWith("_ci"),
        collation.matches(
            "(utf|ucs)[^_]*_(general|unicode|unicode_520|0900|uca1400)(_nopad)?(_ai_c[is]|_ci)"),
        !collation.matches("|binary|.*_(0900|nopad)_.*"));
  }

  public boolean isExact() {
    return !caseBlind && !accentBlind && !ignoresEndBlanks;
  }

  /**
   * SQL that gives the same value for all texts that match. Only a database in Unicode can list the
   * accented letters.
   */
  public String folded(String sql, boolean foldsAccents) {
    String trimmed = ignoresEndBlanks ? "rtrim(" + sql + ")" : sql;
    String plain =
        accentBlind && foldsAccents
            ? "translate(%s, '%s', '%s')".formatted(trimmed, ACCENTED, PLAIN)
            : trimmed;
    return caseBlind ? "lower(" + plain + ")" : plain;
  }
}
