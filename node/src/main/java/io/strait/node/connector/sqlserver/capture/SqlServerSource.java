package io.strait.node.connector.sqlserver.capture;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.config.names.Lsn;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.LogReading;
import io.strait.node.connector.debezium.SourceDialect;
import io.strait.node.connector.debezium.TableCatalog;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** SQL Server as a source, through its change data capture tables. */
public final class SqlServerSource implements SourceDialect {
  private static final TableName MARKER = new TableName("strait", "marker");
  private static final Duration LONGEST_CAPTURE_DELAY = Duration.ofMinutes(2);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);
  private static final int NO_SNAPSHOT_ISOLATION = 3952;
  private static final int ALTERED_SINCE_SNAPSHOT = 3961;

  private final Access access;
  private final JdbcSession session;
  private final CaptureInstances instances;
  private final TableObstacles obstacles;

  public SqlServerSource(Access access) {
    this(access, new SqlServerVendor());
  }

  SqlServerSource(Access access, SqlServerVendor vendor) {
    this.access = access;
    session = new JdbcSession(access, vendor);
    instances = new CaptureInstances(session);
    obstacles = new TableObstacles(session);
  }

  @Override
  public JdbcSession session() {
    return session;
  }

  @Override
  public JdbcSession openSession() {
    return new JdbcSession(access, session.vendor());
  }

  @Override
  public List<String> ruleQueries() {
    return SqlServerCatalog.RULES;
  }

  @Override
  public TableCatalog catalog() {
    return new TableCatalog(session, SqlServerCatalog.QUERIES);
  }

  @Override
  public List<Table> withAttributes(List<Table> shapes) {
    return session.call(open -> SqlServerCatalog.withIdentities(open, shapes));
  }

  @Override
  public TableName marker() {
    return MARKER;
  }

  @Override
  public boolean isOwn(TableName table) {
    return table.schema().equals(MARKER.schema());
  }

  @Override
  public String history() {
    return session.call(
        open ->
            Sql.text(
                open,
                """
                select concat(family_guid, '/', recovery_fork_guid)
                from sys.database_recovery_status where database_id = db_id()"""));
  }

  @Override
  public List<Finding> check(List<CapturedTable> tables) {
    return session.call(open -> SqlServerChecks.of(open, session.vendor(), tables));
  }

  @Override
  public List<String> obstacles(CapturedTable table) {
    return obstacles.of(table);
  }

  @Override
  public boolean logsSchemaChanges() {
    return false;
  }

  @Override
  public List<CapturedTable> withLogging(List<CapturedTable> tables) {
    Map<Long, String> complete = instances.complete();
    return tables.stream()
        .map(table -> table.loggedVia(complete.getOrDefault(table.id(), "")))
        .toList();
  }

  @Override
  public boolean stillLogs(CapturedTable table) {
    return instances.all().stream().anyMatch(each -> each.name().equals(table.via()));
  }

  @Override
  public void startLogging(CapturedTable table, String inUse) {
    instances.add(table, inUse);
  }

  @Override
  public void createMarker() {
    session.execute("if schema_id('strait') is null exec ('create schema strait')");
    session.execute(
        """
        if object_id('strait.marker') is null
          create table strait.marker (id int primary key, token char(36) not null)""");
    session.execute(
        "if not exists (select 1 from strait.marker) insert into strait.marker values (1, '')");
  }

  @Override
  public long mark() {
    return awaitCaptured(session.call(SqlServerSource::writeMarker));
  }

  private static String writeMarker(Connection open) throws SQLException {
    String token = UUID.randomUUID().toString();
    Sql.update(open, "update strait.marker set token = ?", token);
    return token;
  }

  /** A commit's LSN can only be learnt from the capture job. */
  private long awaitCaptured(String token) {
    String instance =
        instances.all().stream()
            .filter(each -> MARKER.equals(each.table()))
            .map(CaptureInstances.Instance::name)
            .findFirst()
            .orElseThrow(
                () ->
                    new Fault(
                        Code.SLOT_LOST,
                        "The source no longer captures changes to strait.marker.",
                        "ALTER the extract to BEGIN NOW, then RELOAD its tables."));
    String query =
        "select __$start_lsn from cdc.%s where __$operation = 4 and token = ?"
            .formatted(session.vendor().quote(instance + "_CT"));
    long deadline = System.nanoTime() + LONGEST_CAPTURE_DELAY.toNanos();
    while (System.nanoTime() - deadline < 0 && !Thread.currentThread().isInterrupted()) {
      Optional<byte[]> lsn =
          session.call(open -> Sql.first(open, query, row -> row.getBytes(1), token));
      if (lsn.isPresent()) {
        return CaptureInstances.csnOf(lsn.get()) + 1;
      }
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
    throw new Fault(
        Code.DATABASE_UNAVAILABLE,
        "The source's CDC capture job is far behind, or SQL Server Agent is not running it.",
        "");
  }

  @Override
  public Position now() {
    return new Position(mark(), "");
  }

  /** EXTSEQNO is the number of a virtual log file, an LSN's first part. */
  @Override
  public Position locate(Begin begin, List<CapturedTable> tables, Consumer<String> notes) {
    long csn =
        begin instanceof Begin.AtEvent file
            ? Lsn.of(file.event(), 0, 0).orElse(Long.MAX_VALUE)
            : ((Begin.AtCsn) begin).csn();
    Map<String, Long> starts = new HashMap<>();
    instances.all().forEach(instance -> starts.put(instance.name(), instance.start()));
    for (CapturedTable table : tables) {
      Long start = starts.get(table.via());
      if (start == null) {
        throw new InputException(
            "the source has not captured all columns of %s; give BEGIN NOW"
                .formatted(table.name()));
      } else if (start > csn) {
        throw new InputException(
            "the source has the changes of %s only from %s on; give that or a later position"
                .formatted(table.name(), format(start)));
      }
    }
    return new Position(csn, "");
  }

  @Override
  public String format(long csn) {
    return "LSN " + Lsn.format(csn);
  }

  @Override
  public String needed(Position position) {
    return "change tables from " + format(position.csn());
  }

  /**
   * The snapshot begins, and the marker commits, while no one can be writing the tables. So every
   * change is either in the snapshot or after the marker.
   */
  @Override
  public View view(List<CapturedTable> tables, boolean tied) {
    Optional<Finding> hidden =
        session.call(open -> HiddenData.in(open, tables)).stream().findFirst();
    if (hidden.isPresent()) {
      throw new Fault(Code.LOAD_FAILED, hidden.get().what(), Fault.sentence(hidden.get().fix()));
    }
    JdbcSession reader = openSession();
    try {
      if (tables.isEmpty()) {
        return new View(tied ? mark() : 0, "", reader);
      } else if (!tied) {
        beginSnapshot(reader, tables.get(0));
        return new View(0, "", reader);
      }
      String token =
          instances.politely(
              "The tables to load are",
              open -> Sql.inTransaction(open, locking -> cut(locking, reader, tables)));
      return new View(awaitCaptured(token), "", reader);
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  private String cut(Connection locking, JdbcSession reader, List<CapturedTable> tables)
      throws SQLException {
    for (CapturedTable table : tables) {
      Sql.execute(locking, touch(table) + " with (tablock, holdlock)");
    }
    beginSnapshot(reader, tables.get(0));
    return writeMarker(locking);
  }

  /** A snapshot dates from its first read of any table. */
  private void beginSnapshot(JdbcSession reader, CapturedTable table) {
    try {
      Sql.execute(reader.connection(), "set transaction isolation level snapshot");
      reader.connection().setAutoCommit(false);
      Sql.holds(reader.connection(), touch(table));
    } catch (SQLException e) {
      throw explainRead(e, table.name()).orElseGet(() -> reader.fault(e));
    }
  }

  private String touch(CapturedTable table) {
    return "select top (1) 1 from " + session.vendor().quote(table.name());
  }

  @Override
  public String selected(Column column) {
    return SqlServerValues.selected(column, session.vendor().quote(column.name()));
  }

  @Override
  public @Nullable String read(ResultSet row, int index, Column column) throws SQLException {
    String plain = SqlServerValues.read(row, index);
    return plain == null ? null : SqlServerValues.text(column, plain);
  }

  @Override
  public Optional<Fault> explainRead(SQLException failure, TableName table) {
    return switch (failure.getErrorCode()) {
      case NO_SNAPSHOT_ISOLATION ->
          Optional.of(
              new Fault(
                  Code.LOAD_FAILED,
                  "The database does not let " + table + " be read as of one commit.",
                  "Run " + SqlServerChecks.ALLOW_SNAPSHOTS + "."));
      case ALTERED_SINCE_SNAPSHOT ->
          Optional.of(
              new Fault(Code.SOURCE_TABLE_BUSY, "Table " + table + " was altered just now.", ""));
      default -> Optional.empty();
    };
  }

  @Override
  public Optional<SequenceReader> openSequences() {
    return Optional.of(new SqlServerSequences(openSession()));
  }

  @Override
  public LogReading reading(List<CapturedTable> tables, Position resume, Authors authors) {
    if (!authors.equals(Authors.ALL)) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "SQL Server's change tables do not say who made a change, so EXCLUDEUSER, EXCLUDETAG,"
              + " IGNOREREPLICATES and IGNOREAPPLOPS cannot be honoured.",
          "Take them out of the parameters, then START the extract.");
    }
    // The database's collation can change, and an earlier release did not look at it.
    for (CapturedTable table : tables) {
      List<String> reasons = obstacles(table);
      if (!reasons.isEmpty()) {
        throw table.refused(reasons);
      }
    }
    String database = session.call(open -> Sql.text(open, "select db_name()"));
    return new ChangeReading(instances, session.vendor(), database, tables, resume);
  }
}
