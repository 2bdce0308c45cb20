package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.spi.cutover.SchemaObject;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The source's roles on a target. Strait makes none, since it cannot carry their passwords. */
final class Roles {
  private static final String ROLES =
      "SELECT oid::regrole::text, pg_has_role(oid, 'USAGE') FROM pg_roles";

  private final Map<String, Boolean> mayActAs = new HashMap<>();
  private final String sourceLogin;
  private final String targetLogin;
  private final Set<String> missing = new TreeSet<>();

  Roles(String sourceLogin, Connection target, Options options) throws SQLException {
    this.sourceLogin = sourceLogin;
    targetLogin = Catalog.read(target, options, Roles::loginOf);
    Catalog.read(
            target,
            options,
            open -> Sql.list(open, ROLES, row -> Map.entry(row.getString(1), row.getBoolean(2))))
        .forEach(role -> mayActAs.put(role.getKey(), role.getValue()));
  }

  static String loginOf(Connection open) throws SQLException {
    return Sql.text(open, "SELECT quote_ident(current_user)");
  }

  /** What the source's login has goes to the target's, unless that can act as the same role. */
  String onTarget(String role) {
    return role.equals(sourceLogin) && !mayActAs.getOrDefault(role, false) ? targetLogin : role;
  }

  /** The subject of the role, if the target lacks it. */
  List<String> needing(String role) {
    if (role.equals("PUBLIC") || mayActAs.containsKey(role)) {
      return List.of();
    }
    missing.add(role);
    return List.of(SchemaObject.subject("role", role));
  }

  /** The replicat would lose its rights to a table that it gave away. */
  Optional<String> obstacleToOwner(String role) {
    return mayActAs.getOrDefault(role, true)
        ? Optional.empty()
        : Optional.of(
            "The target's login lacks the rights of its owner. Run there: GRANT "
                + role
                + " TO "
                + targetLogin
                + ";");
  }

  /** Those that {@link #needing} has been asked about. */
  List<SchemaObject> missing() {
    return missing.stream()
        .map(
            role ->
                SchemaObject.of("role", role, "", SchemaObject.Presence.MISSING)
                    .blockedBy(
                        "Objects belong to it or are granted to it. Create it on the target as it is at the source, with its password and memberships."))
        .toList();
  }
}
