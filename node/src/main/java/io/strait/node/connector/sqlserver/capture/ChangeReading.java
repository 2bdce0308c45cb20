package io.strait.node.connector.sqlserver.capture;

import static java.util.Objects.requireNonNull;

import io.strait.config.names.Lsn;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.DebeziumTask;
import io.strait.node.connector.debezium.LogReading;
import io.strait.node.connector.debezium.Texts;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of Debezium's SQL Server connector. */
final class ChangeReading implements LogReading {
  private static final int NO_SUCH_OBJECT = 208;

  private final CaptureInstances instances;
  private final String database;
  private final List<CapturedTable> tables;
  private final Map<TableName, CapturedTable> byName = new HashMap<>();
  private final ChangeTap tap;
  private final Position resume;
  private boolean afterHeartbeat;

  /** Null until a change of the current batch asks. */
  private @Nullable AlteredColumns altered;

  ChangeReading(
      CaptureInstances instances,
      Vendor vendor,
      String database,
      List<CapturedTable> tables,
      Position resume) {
    this.instances = instances;
    this.database = database;
    this.tables = tables;
    this.resume = resume;
    tables.forEach(table -> byName.put(table.name(), table));
    tap = new ChangeTap(vendor, tables);
  }

  @Override
  public Map<String, String> settings() {
    return Map.of(
        DebeziumTask.TASK_CLASS,
        "io.debezium.connector.sqlserver.SqlServerConnectorTask",
        "connector.class",
        "io.debezium.connector.sqlserver.SqlServerConnector",
        "task.id",
        "0",
        "database.names",
        database,
        // Only this orders a transaction's rows by command. Its paging does not, and loses rows.
        "data.query.mode",
        "direct",
        "streaming.fetch.size",
        "0",
        // The tap sets one for each table.
        "query.fetch.size",
        "0");
  }

  @Override
  public String catalog() {
    return database;
  }

  @Override
  public Map<String, Object> offset() {
    return Map.of("commit_lsn", Lsn.format(resume.csn() - 1));
  }

  @Override
  public Connection adapt(Connection connection) {
    return tap.around(connection);
  }

  /**
   * An after image always has its LOBs. Debezium takes some NULLs for unchanged values, by a mask
   * that it reads from the wrong end, and puts a bare object in their place.
   */
  @Override
  public @Nullable String plain(Object value) {
    if (value instanceof java.sql.Timestamp time) {
      return Texts.of(time.toLocalDateTime().toLocalTime()); // all else has been made text
    }
    return value.getClass() == Object.class ? null : Texts.of(value);
  }

  /** A row is followed by one heartbeat at most, so a second shows that the connector is idle. */
  @Override
  public long commitOf(ConnectorRecord record) {
    boolean idle = afterHeartbeat && record.isProgress();
    afterHeartbeat = record.isProgress();
    if (record.isProgress()) {
      return idle ? CaptureInstances.csnOf(record.offsetText("commit_lsn")) + 1 : 0;
    }
    return CaptureInstances.csnOf(record.offsetText("commit_lsn"));
  }

  @Override
  public List<ConnectorRecord> inOrder(List<ConnectorRecord> records) {
    altered = null;
    return records.stream().map(record -> record.isProgress() ? record : marked(record)).toList();
  }

  private ConnectorRecord marked(ConnectorRecord change) {
    CapturedTable table = requireNonNull(byName.get(change.table()));
    long csn = CaptureInstances.csnOf(change.offsetText("commit_lsn"));
    return AddedDefaults.marked(shrunk(table, csn).orElse(table), change);
  }

  @Override
  public Optional<CapturedTable> shrunk(CapturedTable table, long csn) {
    if (altered == null) {
      altered = instances.alteredColumns();
    }
    return altered.at(table, csn);
  }

  @Override
  public Entry.Begin begin(ConnectorRecord record, long csn) {
    return new Entry.Begin(csn, Long.parseLong(record.sourceText("ts_us")), csn, "");
  }

  @Override
  public String text(Column column, String plain) {
    AddedDefaults.requireKnown(plain);
    return SqlServerValues.text(column, plain);
  }

  @Override
  public void requireLog(Position position) {
    Map<String, CaptureInstances.Instance> byName = new HashMap<>();
    instances.all().forEach(instance -> byName.put(instance.name(), instance));
    long oldest = 0;
    for (CapturedTable table : tables) {
      CaptureInstances.Instance instance = byName.get(table.via());
      if (instance == null || instance.table() == null) {
        requireDropped(table);
      } else if (!table.name().equals(instance.table())) {
        throw new Fault(
            Code.SCHEMA_CHANGED,
            "Table " + table.name() + " has been renamed to " + instance.table() + ".",
            "Rename it back, or name it both ways in a TABLEEXCLUDE; then START the extract.");
      } else if (instance.start() > Math.max(position.csn(), table.since())) {
        oldest = Math.max(oldest, instance.start());
      }
    }
    if (oldest > 0) {
      throw new Fault(
          Code.SOURCE_LOG_PURGED,
          "The source has cleaned up its change tables from LSN %s, which the extract still needs, to LSN %s."
              .formatted(Lsn.format(position.csn()), Lsn.format(oldest)),
          "To go on without those changes, ALTER the extract with LSN %s, START it and RELOAD its tables."
              .formatted(Lsn.format(oldest)));
    }
  }

  private void requireDropped(CapturedTable table) {
    if (instances.exists(table.id())) {
      throw new Fault(
          Code.SLOT_LOST,
          "The capture instance %s of %s has been disabled, and its changes are gone."
              .formatted(table.via(), table.name()),
          table.howToReload());
    }
  }

  @Override
  public boolean missesPurges() {
    return true;
  }

  @Override
  public Optional<Fault> explain(SQLException failure, Position position) {
    return failure.getErrorCode() == NO_SUCH_OBJECT
        ? Optional.of(new Fault(Code.SOURCE_TABLE_BUSY, "A change table was dropped just now.", ""))
        : Optional.empty();
  }
}
