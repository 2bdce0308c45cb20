package io.strait.node.connector.postgres.schemacopy;

import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What every query of a system catalog shares. In those queries, 16384 is the first user oid. */
final class Catalog {
  /** Compiling these queries would take far longer than running them. */
  private static final String SETTINGS =
      """
      SET LOCAL jit = off; SET LOCAL search_path = pg_catalog; SET LOCAL TimeZone = 'UTC';
      SET LOCAL IntervalStyle = 'postgres'; SET LOCAL extra_float_digits = 3;
      SET LOCAL quote_all_identifiers =
      """;

  /** Reads under settings that make both ends print a definition alike, then restores them. */
  static <T> T read(Connection connection, Options options, Sql.Work<T> work) throws SQLException {
    // A later version may have made a keyword of a name that the source would leave bare.
    String settings = SETTINGS + (options.sourceVersion() < options.targetVersion());
    if (connection.getAutoCommit()) {
      return Sql.inTransaction(
          connection,
          reader -> {
            Sql.execute(reader, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; " + settings);
            return work.run(reader);
          });
    }
    Savepoint before = connection.setSavepoint();
    Sql.execute(connection, settings);
    T result = work.run(connection);
    connection.rollback(before);
    connection.releaseSavepoint(before);
    return result;
  }

  /** Groups the rows of a query by the oid in their first column. Its one parameter is the oids. */
  static <T> Map<Long, List<T>> byOid(
      Connection connection, String query, Collection<ObjectId> ids, Sql.RowMapper<T> mapper)
      throws SQLException {
    Map<Long, List<T>> groups = new LinkedHashMap<>();
    if (!ids.isEmpty()) {
      for (Map.Entry<Long, T> row :
          Sql.list(connection, query, r -> Map.entry(r.getLong(1), mapper.map(r)), oids(ids))) {
        groups.computeIfAbsent(row.getKey(), oid -> new ArrayList<>()).add(row.getValue());
      }
    }
    return groups;
  }

  static long[] oids(Collection<ObjectId> ids) {
    return ids.stream().mapToLong(ObjectId::oid).toArray();
  }

  static List<String> texts(ResultSet row, String column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  static List<ObjectId> ids(ResultSet row, String column, String catalog) throws SQLException {
    return Stream.of((Long[]) row.getArray(column).getArray())
        .map(oid -> new ObjectId(catalog, oid))
        .toList();
  }

  static TableName name(ResultSet row) throws SQLException {
    return new TableName(row.getString("nspname"), row.getString("relname"));
  }

  private Catalog() {}
}
