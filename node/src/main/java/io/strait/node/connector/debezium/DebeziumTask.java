package io.strait.node.connector.debezium;

import io.strait.node.support.libraries.OnDemand;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A Debezium task, driven directly. It stores nothing, and never retries. */
public interface DebeziumTask extends AutoCloseable {
  String TASK_CLASS = "task.class";

  /** Stands for a value that the log lacks. */
  String ABSENT = UUID.randomUUID().toString();

  int BATCH = 1024;

  /** Debezium makes our classes by name, so they find their work here, by an id in its settings. */
  Map<String, Work> RUNNING = new ConcurrentHashMap<>();

  /** The tables stand in for Debezium's schema history and its snapshot. */
  record Work(LogReading reading, List<CapturedTable> tables, Supplier<Connection> sessions) {}

  static DebeziumTask load() {
    return OnDemand.create(
        "io.strait.node.connector.debezium.connect.ConnectTask", DebeziumTask.class);
  }

  void start(Work work);

  /** Waits a fraction of a second. A key change is one update. Throws what the task died of. */
  List<ConnectorRecord> poll() throws InterruptedException;

  @Override
  void close();
}
