package io.strait.node.connector.oracle.session;

import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * The ALL_ views leave out, in silence, every object on which the login has no right. The DBA_
 * views list all, but take a role that only a source's login is sure to have.
 *
 * @param whole whether the login has that role
 */
public record DictionaryViews(boolean whole) {
  public static DictionaryViews of(Connection open) throws SQLException {
    return new DictionaryViews(
        Sql.holds(open, "select count(*) from session_roles where role = 'SELECT_CATALOG_ROLE'"));
  }

  /** A query of ALL_ views, on the widest that the login may read. */
  public String widest(String query) {
    return whole ? query.replaceAll("\\b(from|join) all_", "$1 dba_") : query;
  }
}
