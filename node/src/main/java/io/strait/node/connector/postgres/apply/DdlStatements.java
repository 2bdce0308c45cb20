package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an alteration comes to on a target as it stands.
 *
 * @param otherwise what to run if the target refuses the statements
 * @param refusal why only the operator can make it
 */
record DdlStatements(
    List<String> statements,
    @Nullable List<String> otherwise,
    List<String> notes,
    @Nullable String refusal,
    boolean needsReload) {
  static final DdlStatements NOTHING = of();
  static final DdlStatements RELOAD = new DdlStatements(List.of(), null, List.of(), null, true);

  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

  static DdlStatements of(String... statements) {
    return of(List.of(statements));
  }

  static DdlStatements of(List<String> statements) {
    return new DdlStatements(statements, null, List.of(), null, false);
  }

  static DdlStatements refused(String why) {
    return new DdlStatements(List.of(), null, List.of(), why, false);
  }

  DdlStatements orElse(String... others) {
    return new DdlStatements(statements, List.of(others), notes, refusal, needsReload);
  }

  DdlStatements noting(List<String> lines) {
    return new DdlStatements(statements, otherwise, lines, refusal, needsReload);
  }

  /** Operators read these statements too, so a name has quotes only if the server needs them. */
  static String name(Connection open, String name) throws SQLException {
    return PLAIN.matcher(name).matches()
        ? Sql.text(open, "select quote_ident(?)", name)
        : Quote.name(name);
  }

  static String name(Connection open, TableName table) throws SQLException {
    return Sql.text(open, "select format('%I.%I', ?::text, ?::text)", table.schema(), table.name());
  }

  /** IF NOT EXISTS would ask for the right to create a schema even when it is there. */
  static List<String> inSchema(Connection open, String schema, String... statements)
      throws SQLException {
    List<String> all = new ArrayList<>(List.of(statements));
    if (!Sql.holds(open, "select true from pg_namespace where nspname = ?::name", schema)) {
      all.add(0, "CREATE SCHEMA " + name(open, schema));
    }
    return all;
  }
}
