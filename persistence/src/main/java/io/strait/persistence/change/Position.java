package io.strait.persistence.change;

import java.util.Locale;

/**
 * A place in a source's log. It covers every transaction whose commit number is below {@code csn}.
 *
 * @param detail what else the source's engine needs to resume here and to know its own history
 */
public record Position(long csn, String detail) {
  public static final Position NONE = new Position(0, "");

  /** A commit number as PostgreSQL prints it. */
  public static String format(long csn) {
    return String.format(Locale.ROOT, "%X/%X", csn >>> 32, csn & 0xFFFFFFFFL);
  }

  @Override
  public String toString() {
    return format(csn);
  }
}
