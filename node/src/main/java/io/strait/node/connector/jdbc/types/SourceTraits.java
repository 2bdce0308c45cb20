package io.strait.node.connector.jdbc.types;

import io.strait.persistence.change.Column;

/**
 * What a target must know of the engine that its rows come from, by the name that the trail has for
 * it.
 */
public final class SourceTraits {
  /** Otherwise a generated column's values are not in the log. */
  public static boolean logsGeneratedColumns(String engine) {
    return !engine.equals("postgresql");
  }

  /** Whether its intervals are times of less than 100 days, with no months. */
  public static boolean hasShortIntervals(String engine) {
    return engine.equals("mysql");
  }

  /** Whether the source takes texts of this column for equal that differ only in letter case. */
  public static boolean isCaseBlind(Column column) {
    return TextMatch.of(collationOf(column)).caseBlind();
  }

  /** Empty but for the texts of MySQL and MariaDB. */
  public static String collationOf(Column column) {
    return column.typeName().replaceFirst("(?s).* collate (\\w+)$|.*", "$1");
  }

  private SourceTraits() {}
}
