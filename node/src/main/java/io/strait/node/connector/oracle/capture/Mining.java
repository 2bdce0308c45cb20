package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.Origins;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.DebeziumTask;
import io.strait.node.connector.debezium.LogReading;
import io.strait.node.connector.debezium.SourceDialect;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of Debezium's Oracle connector. */
final class Mining implements LogReading {
  /** GoldenGate's default tag. The redo has no room for another. */
  private static final String TAG = "00";

  /** A log that cannot be opened, or is missing from the session. */
  private static final Set<Integer> LOG_MISSING = Set.of(308, 1284, 1285, 1291, 1292);

  private static final String NAMES =
      """
      select sys_context('USERENV', 'DB_NAME'),
        decode(sys_context('USERENV', 'CON_ID'), '0', null, sys_context('USERENV', 'CON_NAME'))
      from dual""";

  private final JdbcSession session;
  private final RedoLogs logs;
  private final Position resume;
  private final Origins origins;
  private final String user;
  private final String database;
  private final String container;
  private final boolean withLobs;
  private final RedoValues values;
  private final Lobs lobs;
  private final OpenTransactions transactions;
  private final RedoOrder order;
  private final RedoTap tap;

  Mining(
      JdbcSession session,
      RedoLogs logs,
      TableName marker,
      List<CapturedTable> tables,
      Position resume,
      SourceDialect.Authors authors) {
    this.session = session;
    this.logs = logs;
    this.resume = resume;
    origins = authors.origins();
    if (!Set.of(TAG).containsAll(origins.excludedTags())) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "In Oracle's redo every replicat's transactions have the tag 00, so EXCLUDETAG cannot tell others apart.",
          "Use EXCLUDETAG 00, IGNOREREPLICATES or EXCLUDEUSER, then START the extract.");
    }
    user = marker.schema();
    List<String> names =
        session.call(
            open ->
                Sql.first(
                        open,
                        NAMES,
                        row -> List.of(row.getString(1), Objects.toString(row.getString(2), "")))
                    .orElseThrow());
    database = names.get(0).toUpperCase(Locale.ROOT);
    container = names.get(1).toUpperCase(Locale.ROOT);
    withLobs = tables.stream().anyMatch(CapturedTable::hasLargeColumns);
    transactions = new OpenTransactions(withLobs ? RedoOrder.COPIES : 1);
    order = new RedoOrder(tables, resume.csn());
    values = session.call(RedoValues::of);
    lobs = new Lobs(session, values);
    Set<String> excluded = authors.excludedUsers().stream().map(this::userNamed).collect(toSet());
    tap =
        new RedoTap(
            tables,
            marker,
            resume.csn(),
            who -> !excluded.contains(who) && origins.takes(tagOf(who)),
            transactions,
            lobs);
  }

  private String userNamed(String given) {
    String query =
        "select username from all_users where upper(?) in (upper(username), to_char(user_id))";
    return session
        .call(open -> Sql.first(open, query, row -> row.getString(1), given))
        .orElseThrow(
            () ->
                new Fault(
                    Code.BAD_PARAMETERS,
                    "The source has no user " + given + ".",
                    "Correct TRANLOGOPTIONS EXCLUDEUSER, then START the extract."));
  }

  private static String tagOf(String user) {
    return user.equals(RedoTap.REPLICAT) ? TAG : "";
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    settings.put(DebeziumTask.TASK_CLASS, "io.debezium.connector.oracle.OracleConnectorTask");
    settings.put("connector.class", "io.debezium.connector.oracle.OracleConnector");
    settings.put("database.user", user);
    settings.put("database.dbname", database);
    if (!container.isEmpty()) {
      settings.put("database.pdb.name", container);
    }
    // Only the hybrid strategy reads redo from before a DDL, and it cannot have LOBs.
    settings.put("lob.enabled", Boolean.toString(withLobs));
    settings.put("log.mining.strategy", withLobs ? "online_catalog" : "hybrid");
    // Either limit would discard transactions.
    settings.put("log.mining.transaction.retention.ms", "0");
    settings.put("log.mining.buffer.transaction.events.threshold", "0");
    settings.put("internal.log.mining.schema_changes.username.exclude.list", "(nobody)");
    settings.put("log.mining.buffer.track.rs_id", "true");
    settings.put("log.mining.buffer.track.username", "true");
    settings.put("log.mining.buffer.track.client_id", "true");
    settings.put("log.mining.flush.table.name", OracleSource.OWN + "FLUSH");
    return settings;
  }

  @Override
  public String catalog() {
    return container.isEmpty() ? database : container;
  }

  /**
   * With no commit SCN, by which the connector would also skip a TRUNCATE that is yet to commit.
   */
  @Override
  public Map<String, Object> offset() {
    return Map.of("scn", resume.detail());
  }

  @Override
  public Connection adapt(Connection connection) throws SQLException {
    if (!container.isEmpty()) {
      Sql.execute(connection, "alter session set container = cdb$root");
    }
    return tap.around(connection);
  }

  /** The connector's mark for a value that the log lacks is a bare object. */
  @Override
  public String plain(Object value) {
    if (value instanceof byte[] bytes) {
      return RedoValues.of(bytes);
    }
    return value.getClass() == Object.class ? DebeziumTask.ABSENT : value.toString();
  }

  @Override
  public List<ConnectorRecord> inOrder(List<ConnectorRecord> records) {
    return withLobs ? order.restore(records, this::commitOf) : records;
  }

  /**
   * Transactions can share an SCN, so a commit only shows that all lower ones are complete. The
   * connector's own commit in every round closes the last.
   */
  @Override
  public long commitOf(ConnectorRecord record) {
    if (record.isProgress()) {
      return Stream.of(record.offsetText("commit_scn").split(",", -1))
          .filter(thread -> thread.contains(":"))
          .mapToLong(thread -> Long.parseLong(thread.substring(0, thread.indexOf(':'))))
          .max()
          .orElse(0);
    }
    return Long.parseLong(
        record.sourceText(record.kind() == ConnectorRecord.Kind.STATEMENT ? "scn" : "commit_scn"));
  }

  /** The offset's SCN is exclusive, yet the connector sets it to a DDL's that has not committed. */
  @Override
  public String detailAfter(ConnectorRecord record) {
    long scn = Math.max(RedoLogs.minedAfter(resume), Long.parseLong(record.offsetText("scn")) - 1);
    if (record.isProgress()) {
      lobs.forgetBefore(scn);
    }
    return Long.toString(scn);
  }

  /** Whatever has come this far is to be taken, also the marker and DDL of an excluded author. */
  @Override
  public Entry.Begin begin(ConnectorRecord record, long csn) {
    boolean statement = record.kind() == ConnectorRecord.Kind.STATEMENT;
    String tag = statement ? "" : tagOf(record.sourceText("user_name"));
    return new Entry.Begin(
        csn,
        1000 * Long.parseLong(record.sourceText(statement ? "ts_ms" : "commit_ts_ms")),
        statement ? 0 : HexFormat.fromHexDigitsToLong(record.sourceText("txId")),
        origins.takes(tag) ? tag : tag.isEmpty() ? TAG : "");
  }

  @Override
  public String text(Column column, String plain) {
    return values.text(column, plain);
  }

  @Override
  public Map<String, @Nullable String> after(CapturedTable table, ConnectorRecord change) {
    return lobs.after(table, change);
  }

  @Override
  public Optional<Altered> alter(CapturedTable table, ConnectorRecord.Statement statement) {
    return Statements.apply(table, statement);
  }

  @Override
  public void requireLog(Position position) {
    logs.require(position);
  }

  @Override
  public boolean missesPurges() {
    return false;
  }

  @Override
  public Optional<Fault> explain(SQLException failure, Position position) {
    if (!LOG_MISSING.contains(failure.getErrorCode())) {
      return Optional.empty();
    }
    logs.require(position);
    return Optional.of(
        new Fault(
            Code.SOURCE_LOG_PURGED,
            Fault.sentence("A redo log that the extract needs is gone: " + session.reason(failure)),
            "Restore it and START the extract. Or run RMAN's CROSSCHECK, ALTER the extract with the EXTSEQNO after it, and RELOAD its tables."));
  }

  @Override
  public void close() {
    transactions.close();
  }
}
