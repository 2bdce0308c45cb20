package io.strait.node.connector.postgres.preflight;

import io.strait.node.support.fault.Finding;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Who is connected, and to what. {@code user} and {@code database} are quoted where SQL needs it.
 *
 * @param inherits the user has the rights of the roles granted to it
 */
record ConnectedRole(
    int version,
    String user,
    String database,
    boolean inherits,
    boolean inRecovery,
    boolean readOnly,
    boolean mayCreateInDatabase) {

  private static final int OLDEST_VERSION = 14;

  private static final String SESSION =
      """
      SELECT current_setting('server_version_num')::int / 10000, quote_ident(current_user),
        quote_ident(current_database()), rolinherit, pg_is_in_recovery(),
        current_setting('default_transaction_read_only')::bool,
        has_database_privilege(current_database(), 'CREATE')
      FROM pg_catalog.pg_roles WHERE rolname = current_user
      """;

  static ConnectedRole of(Connection connection) throws SQLException {
    return Sql.first(
            connection,
            SESSION,
            row ->
                new ConnectedRole(
                    row.getInt(1),
                    row.getString(2),
                    row.getString(3),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    row.getBoolean(6),
                    row.getBoolean(7)))
        .orElseThrow();
  }

  /** What both ends must be: recent enough, and open to writes. */
  List<Finding> checkServer(String end) {
    List<Finding> findings = new ArrayList<>();
    if (version < OLDEST_VERSION) {
      findings.add(
          new Finding(
              "The " + end + " runs PostgreSQL " + version + ".",
              "Upgrade it to version " + OLDEST_VERSION + " or later.",
              true));
    }
    if (inRecovery) {
      findings.add(
          new Finding(
              "The " + end + " is a standby in recovery.",
              "Give the URL of its primary instead.",
              true));
    } else if (readOnly) {
      findings.add(
          new Finding(
              "The %s is read-only for %s (default_transaction_read_only).".formatted(end, user),
              "ALTER ROLE %s IN DATABASE %s SET default_transaction_read_only = off;"
                  .formatted(user, database),
              true));
    }
    return findings;
  }

  Finding lacksCreateInDatabase(String purpose) {
    return new Finding(
        "%s lacks CREATE on database %s, to create %s.".formatted(user, database, purpose),
        "GRANT CREATE ON DATABASE %s TO %s;".formatted(database, user),
        true);
  }

  Finding lacksOnSchema(List<String> privileges, SchemaAccess schema) {
    String list = String.join(", ", privileges);
    return new Finding(
        "%s lacks %s on schema %s.".formatted(user, list, schema.quoted()),
        "GRANT %s ON SCHEMA %s TO %s;".formatted(list, schema.quoted(), user),
        true);
  }

  Finding boundByRowSecurity(List<TableAccess> tables, String harm) {
    return new Finding(
        "Row-level security on %s would %s.".formatted(TableAccess.describe(tables), harm),
        "ALTER ROLE " + user + " BYPASSRLS;",
        true);
  }
}
