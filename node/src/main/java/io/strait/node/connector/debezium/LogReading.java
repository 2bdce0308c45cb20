package io.strait.node.connector.debezium;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A log that one of Debezium's connectors reads. */
public interface LogReading extends SourceLog {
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

  @Override
  default void read(List<CapturedTable> tables, ConnectorFeed feed) throws InterruptedException {
    try (DebeziumTask connector = DebeziumTask.load()) {
      try {
        connector.start(new DebeziumTask.Work(this, tables, () -> feed.openSession().connection()));
        while (true) {
          feed.hand(connector.poll());
        }
      } catch (RuntimeException | Error e) {
        feed.fail(e); // first, since stopping a task waits for its queries
      }
    }
  }
}
