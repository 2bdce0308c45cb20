package io.strait.node.connector.postgres.session;

import io.strait.persistence.change.TableName;

/** The only way that a name or a text gets into a PostgreSQL statement. */
public final class Quote {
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

  private Quote() {}
}
