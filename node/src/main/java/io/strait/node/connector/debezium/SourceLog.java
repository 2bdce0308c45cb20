package io.strait.node.connector.debezium;

import io.strait.node.spi.capture.TransactionList;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One engine's log, for one run over fixed tables. */
public interface SourceLog extends AutoCloseable {
  /** A table after a statement, and what is known of the rows that it had. */
  record Altered(CapturedTable table, List<Alteration> alterations) {}

  /**
   * Hands the log's records to the feed, on its thread, until either fails. It may repeat
   * transactions, but must miss none.
   */
  void read(List<CapturedTable> tables, ConnectorFeed feed)
      throws SQLException, InterruptedException;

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

  /** A record's value in the text form of its kind. Any exception says that it has none. */
  String text(Column column, String plain);

  /**
   * Fills into a change's images what the log lacks. Returns false if that cannot be had, so that
   * the table must be reloaded.
   */
  default boolean complete(CapturedTable table, ConnectorRecord change) {
    return true;
  }

  /** Empty where the log has only committed transactions. */
  default Optional<TransactionList> openTransactions() {
    return Optional.empty();
  }

  /** These open transactions are not to be captured. */
  default void skip(Set<String> transactions) {}

  /** Empty if the statement means nothing here. */
  default Optional<Altered> alter(CapturedTable table, String sql) {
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
