package io.strait.node.connector.debezium;

import io.strait.config.command.Begin;
import io.strait.config.rules.Origins;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one engine as a source, on a session of its own. Used by one thread.
 *
 * <p>Each source gets a marker table, which is always captured. A change to it is how a barrier
 * travels through the log, and how an idle source shows that nothing else has happened.
 */
public interface SourceDialect extends AutoCloseable {
  /** The transactions that an extract takes. */
  record Authors(Origins origins, List<String> excludedUsers) {
    public static final Authors ALL = new Authors(Origins.ALL, List.of());
  }

  /**
   * Tables as they stood at one commit.
   *
   * @param asOf what follows a table's name in a query
   * @param only the one session that sees them so; null if any does
   */
  record View(long position, String asOf, @Nullable JdbcSession only) {}

  JdbcSession session();

  JdbcSession openSession();

  TableCatalog catalog();

  /** The same shapes, with what only this engine takes over when it creates their columns. */
  default List<Table> withAttributes(List<Table> shapes) {
    return shapes;
  }

  TableName marker();

  /**
   * Queries with one parameter, a schema. For each rule they give a kind, the table or the object's
   * own name, the column's or the rule's name, and its SQL. The kinds are {@code default}, {@code
   * formula}, {@code check}, {@code view} and {@code comment}. Any other is what a program is
   * called.
   */
  List<String> ruleQueries();

  /** Whether it is one of Strait's own tables. */
  boolean isOwn(TableName table);

  /** Names the log, and changes when the database is restored or replaced. */
  String history();

  /** What the server and the login lack. The tables say how they are logged. */
  List<Finding> check(List<CapturedTable> tables);

  /** Why the table cannot be captured. */
  default List<String> obstacles(CapturedTable table) {
    return table.obstacles();
  }

  /** If not, the tables are watched in the catalog. */
  boolean logsSchemaChanges();

  /** The same tables, each saying how the source logs all its columns, if it does. */
  List<CapturedTable> withLogging(List<CapturedTable> tables);

  /** Whether the logging that the table names is still on. Asked only of watched tables. */
  default boolean stillLogs(CapturedTable table) {
    return true;
  }

  /** Makes the source log all its columns. What is {@code inUse} stays. */
  void startLogging(CapturedTable table, String inUse);

  /** Makes the marker table, with its one row, unless it is there. */
  void createMarker();

  /** Changes the marker table. Positions from the result on cover all that came before. */
  long mark();

  Position now();

  /** Fails unless the log has all changes to the tables from there on. */
  Position locate(Begin begin, List<CapturedTable> tables, Consumer<String> notes);

  /** A commit number as the engine's users write it. */
  String format(long csn);

  /** The oldest log that reading from this position takes. */
  String needed(Position position);

  /** Its snapshot position is 0 unless it is {@code tied} to the log. */
  View view(List<CapturedTable> tables, boolean tied);

  /** What a query selects to get a column's value. */
  default String selected(Column column) {
    return session().vendor().quote(column.name());
  }

  /** A value that was {@link #selected}, in the text form of its kind. From any thread. */
  @Nullable String read(ResultSet row, int index, Column column) throws SQLException;

  /** What it means that a view could not be read, if the engine knows. From any thread. */
  Optional<Fault> explainRead(SQLException failure, TableName table);

  /** Empty if the engine's sequences cannot be followed. */
  default Optional<SequenceReader> openSequences() {
    return Optional.empty();
  }

  SourceLog reading(List<CapturedTable> tables, Position resume, Authors authors);

  @Override
  default void close() {
    session().close();
  }
}
