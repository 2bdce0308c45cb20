package io.strait.node.connector.debezium;

import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is particular to one engine's connector, for one run of it over fixed tables. */
public interface LogReading extends AutoCloseable {
  /** A table after a statement, and what is known of the rows that it had. */
  record Altered(CapturedTable table, List<Alteration> alterations) {}

  /** With {@link DebeziumTask#TASK_CLASS}. */
  Map<String, String> settings();

  /** What the connector puts before a table's schema; empty if nothing. */
  String catalog();

  /** Where the connector begins. It may repeat transactions, but must miss none. */
  Map<String, Object> offset();

  /** Readies a session for the connector. On its threads. */
  Connection adapt(Connection connection) throws SQLException;

  /**
   * A value as the connector has it, made text; {@link DebeziumTask#ABSENT} if the log lacks it. On
   * the connector's thread.
   */
  @Nullable String plain(Object value);

  /** The records in the log's order. Some may be held back until a later call. */
  default List<ConnectorRecord> inOrder(List<ConnectorRecord> records) {
    return records;
  }

  /**
   * The connector's checkpoint rule. All transactions below the result have been passed on whole,
   * and a change belongs to the one with that number. Asked once of each record, in order.
   */
  long commitOf(ConnectorRecord record);

  /** What a position needs in order to resume with any transaction after this record's. */
  default String detailAfter(ConnectorRecord record) {
    return "";
  }

  /** Opens the transaction of its first record. */
  Entry.Begin begin(ConnectorRecord record, long csn);

  /** A {@link #plain} value in the text form of its kind. Any exception says that it has none. */
  String text(Column column, String plain);

  /** The change's after image, with any value that the log has only in part read in full. */
  default Map<String, @Nullable String> after(CapturedTable table, ConnectorRecord change) {
    return change.after();
  }

  /** Empty if the statement means nothing here. */
  default Optional<Altered> alter(CapturedTable table, ConnectorRecord.Statement statement) {
    return Optional.empty();
  }

  /**
   * Where the log has no statements: the table at that commit, if it had lost columns by then.
   * Asked before each change.
   */
  default Optional<CapturedTable> shrunk(CapturedTable table, long csn) {
    return Optional.empty();
  }

  /** Fails if the source no longer has all that follows the position. */
  void requireLog(Position position);

  /** Whether the connector goes past a purge in silence, so that each batch must be checked. */
  boolean missesPurges();

  /** What an error of the connector's sessions means, if the engine knows. */
  Optional<Fault> explain(SQLException failure, Position position);

  @Override
  default void close() {}
}
