package io.strait.node.connector.postgres.session;

import io.strait.persistence.change.TableName;
import java.util.Locale;
import java.util.regex.Pattern;

/** The only way that a name or a text gets into a PostgreSQL statement. */
public final class Quote {
  private static final Pattern UPPER_CASE = Pattern.compile("[A-Z]+");

  public static String name(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  public static String table(TableName table) {
    return name(table.schema()) + "." + name(table.name());
  }

  /** For statements that take no parameters. Needs {@code standard_conforming_strings}. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** What the server makes of a name without quotes. It folds only ASCII letters. */
  public static String folded(String name) {
    return UPPER_CASE.matcher(name).replaceAll(upper -> upper.group().toLowerCase(Locale.ROOT));
  }

  private Quote() {}
}
