package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** What differs between the targets that are written through plain JDBC. One serves one session. */
public interface Dialect {
  /** How to reach a kind of database, and how to speak to it then. */
  record Kind(Vendor vendor, Function<JdbcSession, Dialect> dialect) {}

  /**
   * Queries of the catalog. Flags are 1 or 0, and a size that does not apply is NULL.
   *
   * @param table by schema and name, as the server compares them: schema, name, and what keeps it
   *     from being written in transactions, or NULL
   * @param alike by schema and name in any letter case: schema, name
   * @param columns by schema and name: the components of {@link NativeColumn}
   * @param indexes by schema and name, a row for each column: index, whether primary, whether it is
   *     unique after every statement, whether it is a constraint's, column or NULL
   * @param foreignKeys all that are enabled, a row for each column: schema, table, name, column,
   *     the parent's schema, table and column, the rules for delete and update
   * @param triggers by schema and name, those that are enabled: name, text or NULL
   */
  record Queries(
      String table,
      String alike,
      String columns,
      String indexes,
      String foreignKeys,
      String triggers) {}

  Queries queries();

  OwnTableDialect ownTables();

  DdlDialect ddl();

  Storage storage(NativeColumn column, String sourceEngine);

  RowStatements statements(TargetSession writing, TargetTable table);

  /** Sets up a session that writes rows. */
  void prepare(Connection open) throws SQLException;

  /** Whether its sessions can switch foreign keys off, and on again for a source's cascades. */
  default boolean switchesForeignKeys() {
    return false;
  }

  /** Goes back to a savepoint, given by its quoted name, or fails if that is gone. */
  default String undoTo(String savepoint) {
    return "rollback to savepoint " + savepoint;
  }

  /** Ends a savepoint, or fails if that is gone. Empty if the engine has no such statement. */
  default Optional<String> release(String savepoint) {
    return Optional.empty();
  }

  /** Why the server refused a row. */
  Code classify(SQLException failure);

  /** The condition by which a trigger tells a replicat's session from others. */
  String triggerGuard();

  /** Why the catalog may not show this login the table's triggers. */
  default Optional<Finding> hiddenTriggers(TableName table) {
    return Optional.empty();
  }

  /** Where the tables of a source's schema go, if not into a schema of the same name. */
  Optional<String> schemaInPlaceOf(String sourceSchema);

  /** What is wrong with the server, or the login, for writing tables in these schemas. */
  List<Finding> check(Connection open, Set<String> schemas) throws SQLException;

  /** As {@link io.strait.node.spi.apply.Target#follow}, where that commits nothing. */
  default List<SequenceValue> follow(
      Connection open, List<SequenceValue> values, Consumer<String> notes) throws SQLException {
    return List.of();
  }
}
