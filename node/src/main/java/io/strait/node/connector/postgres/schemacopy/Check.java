package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A constraint on one row or one value, of a table or a domain.
 *
 * @param valid false if rows from before it was added may break it
 * @param inherited it is the copy of a parent's constraint
 * @param unsteady it calls a built-in function that can answer otherwise in another session
 */
record Check(
    ObjectId id,
    String name,
    String definition,
    boolean valid,
    boolean inherited,
    boolean reachesChildren,
    boolean unsteady) {

  /**
   * Of constraint {@code k}. pg_depend omits built-in functions, so they are looked for in the
   * parsed expression.
   */
  static final String IS_UNSTEADY =
      """
 (strpos(k.conbin::text, '{SQLVALUEFUNCTION') > 0 OR EXISTS (
   SELECT FROM regexp_matches(k.conbin::text, 'funcid ([0-9]+)', 'g') called (id)
   WHERE called.id[1]::oid < 16384
     AND (SELECT provolatile <> 'i' FROM pg_proc WHERE oid = called.id[1]::oid)))""";

  private static final String CHECKS =
      """
      SELECT k.%1$s, k.oid, k.conname, pg_get_constraintdef(k.oid) AS definition, k.convalidated,
        NOT k.conislocal AS inherited, NOT k.connoinherit AS reaches_children,
        %2$s AS unsteady
      FROM pg_constraint k
      WHERE k.%1$s = ANY (?::oid[]) AND (k.contype = 'c' OR k.contype = 'n' AND NOT k.convalidated)
      ORDER BY k.conname
      """;

  static Map<Long, List<Check>> ofTables(Connection source, Collection<ObjectId> tables)
      throws SQLException {
    return Catalog.byOid(source, CHECKS.formatted("conrelid", IS_UNSTEADY), tables, Check::of);
  }

  static Map<Long, List<Check>> ofDomains(Connection source, Collection<ObjectId> types)
      throws SQLException {
    return Catalog.byOid(source, CHECKS.formatted("contypid", IS_UNSTEADY), types, Check::of);
  }

  /** The clause of ALTER TABLE or ALTER DOMAIN. */
  String addition() {
    return " ADD CONSTRAINT " + Quote.name(name) + " " + definition;
  }

  String subject(String owner) {
    return "constraint " + TableName.readable(name) + " of " + owner;
  }

  private static Check of(ResultSet row) throws SQLException {
    return new Check(
        new ObjectId(ObjectId.CONSTRAINT, row.getLong("oid")),
        row.getString("conname"),
        row.getString("definition"),
        row.getBoolean("convalidated"),
        row.getBoolean("inherited"),
        row.getBoolean("reaches_children"),
        row.getBoolean("unsteady"));
  }
}
