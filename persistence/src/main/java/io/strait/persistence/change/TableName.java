package io.strait.persistence.change;

import java.util.Comparator;
import java.util.regex.Pattern;

/** A table's exact name. */
public record TableName(String schema, String name) implements Comparable<TableName> {
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_$]*");
  private static final Comparator<TableName> ORDER =
      Comparator.comparing(TableName::schema).thenComparing(TableName::name);

  @Override
  public int compareTo(TableName other) {
    return ORDER.compare(this, other);
  }

  /** For people: a part is quoted only where it has to be. Not for SQL. */
  @Override
  public String toString() {
    return readable(schema) + "." + readable(name);
  }

  public static String readable(String part) {
    return PLAIN.matcher(part).matches() ? part : '"' + part.replace("\"", "\"\"") + '"';
  }
}
