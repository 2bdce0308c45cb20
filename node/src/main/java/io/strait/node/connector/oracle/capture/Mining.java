package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.Origins;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorFeed;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.SourceDialect;
import io.strait.node.connector.debezium.SourceLog;
import io.strait.node.connector.debezium.TableCatalog;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.capture.TransactionList;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One run over Oracle's redo. {@link MiningRounds} reads it on the feed's thread, and the rest is
 * the extract's.
 */
final class Mining implements SourceLog {
  static final int MISSING_LOG = 1291;

  /** GoldenGate's default tag. The redo has no room for another. */
  private static final String TAG = "00";

  /**
   * A log that cannot be opened, is missing from the session, or has been overwritten. A log switch
   * can cause each.
   */
  private static final Set<Integer> LOG_MOVED =
      Set.of(308, 310, 312, 334, 1284, 1285, 1289, MISSING_LOG, 1292);

  /**
   * LogMiner's dictionary, a cursor, a block that is being written, and the server's memory. A new
   * session gets past them.
   */
  private static final Set<Integer> PASSING = Set.of(604, 1001, 1327, 1333, 1343, 1371, 4030, 4036);

  private static final Pattern PASSING_INTERNAL =
      Pattern.compile("ORA-00600.*\\[krvrd(GetUID|ccs10|ccs30)");

  private static final String CONTAINER =
      "select decode(sys_context('USERENV', 'CON_ID'), '0', null, sys_context('USERENV', 'CON_NAME')) from dual";

  private final JdbcSession session;
  private final RedoLogs logs;
  private final TableName marker;
  private final TableCatalog.Queries queries;
  private final Position resume;
  private final Origins origins;
  private final Set<String> excluded;
  private final String container;
  private final RedoValues values;
  private final RedoObjects objects;
  private final TableReads reads;
  private volatile Set<String> skipped = Set.of();
  private volatile @Nullable TransactionList open;

  Mining(
      JdbcSession session,
      TableCatalog.Queries queries,
      TableName marker,
      List<CapturedTable> tables,
      Position resume,
      SourceDialect.Authors authors) {
    this.session = session;
    this.queries = queries;
    this.marker = marker;
    this.resume = resume;
    origins = authors.origins();
    if (!Set.of(TAG).containsAll(origins.excludedTags())) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "In Oracle's redo every replicat's transactions have the tag 00, so EXCLUDETAG cannot tell others apart.",
          "Use EXCLUDETAG 00, IGNOREREPLICATES or EXCLUDEUSER, then START the extract.");
    }
    logs = new RedoLogs(session);
    container =
        session.call(
            connection ->
                Sql.first(connection, CONTAINER, row -> Sql.orEmpty(row, 1)).orElseThrow());
    excluded = authors.excludedUsers().stream().map(this::userNamed).collect(toSet());
    values = session.call(RedoValues::of);
    objects = new RedoObjects(session, tables);
    reads = new TableReads(session, values, objects);
  }

  private String userNamed(String given) {
    String query =
        "select username from all_users where upper(?) in (upper(username), to_char(user_id))";
    return session
        .call(connection -> Sql.first(connection, query, row -> row.getString(1), given))
        .orElseThrow(
            () ->
                new Fault(
                    Code.BAD_PARAMETERS,
                    "The source has no user " + given + ".",
                    "Correct TRANLOGOPTIONS EXCLUDEUSER, then START the extract."));
  }

  private static String tagOf(String user) {
    return user.equals(RedoRow.REPLICAT) ? TAG : "";
  }

  @Override
  public void read(List<CapturedTable> tables, ConnectorFeed feed)
      throws SQLException, InterruptedException {
    JdbcSession own = feed.openSession();
    RedoObjects known = new RedoObjects(own, tables);
    CapturedTable marks = known.named(marker);
    long mined = RedoLogs.minedAfter(resume);
    RedoCommits.Run run =
        new RedoCommits.Run(
            own,
            known,
            new HashMap<>(),
            marker,
            resume.csn(),
            new RedoLogs(own).currentScn(),
            user -> !excluded.contains(user) && origins.takes(tagOf(user)),
            marks != null && tables.stream().anyMatch(table -> table.since() < marks.since()),
            new RedoRecords(feed, mined));
    MiningRounds rounds =
        new MiningRounds(
            run,
            new LogMiner(feed.openSession(), container, tables),
            !container.isEmpty(),
            mined,
            new TableCatalog(own, queries));
    while (true) {
      Duration pause = rounds.round(skipped);
      open = rounds.open();
      feed.pause(pause);
    }
  }

  @Override
  public Optional<TransactionList> openTransactions() {
    return Optional.ofNullable(open);
  }

  @Override
  public void skip(Set<String> transactions) {
    skipped = transactions;
  }

  @Override
  public long commitOf(ConnectorRecord record) {
    return RedoRecords.commitOf(record);
  }

  @Override
  public String detailAfter(ConnectorRecord record) {
    return RedoRecords.detailOf(record);
  }

  /** Whatever has come this far is to be taken, also the marker and DDL of an excluded author. */
  @Override
  public Entry.Begin begin(ConnectorRecord record, long csn) {
    RedoRecords.Origin origin = RedoRecords.originOf(record);
    String tag = record.kind() == ConnectorRecord.Kind.STATEMENT ? "" : tagOf(origin.user());
    return new Entry.Begin(
        csn,
        1000 * origin.end().time().toEpochMilli(),
        origin.end().xidBytes(),
        origins.takes(tag) ? tag : tag.isEmpty() ? TAG : "");
  }

  @Override
  public String text(Column column, String plain) {
    return OracleValues.decoded(column, values.text(column, plain), values.charset());
  }

  @Override
  public boolean complete(CapturedTable table, ConnectorRecord change) {
    return reads.complete(table, change);
  }

  @Override
  public Optional<Altered> alter(CapturedTable table, String sql) {
    return RedoDdl.apply(table, sql, objects);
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
    boolean moved = LOG_MOVED.contains(failure.getErrorCode());
    if (moved) {
      logs.require(position);
    } else if (!PASSING.contains(failure.getErrorCode())
        && !PASSING_INTERNAL.matcher(String.valueOf(failure.getMessage())).find()) {
      return Optional.empty();
    }
    return Optional.of(
        new Fault(
            Code.DATABASE_UNAVAILABLE,
            Fault.sentence("LogMiner failed: " + session.reason(failure)),
            moved
                ? "If this lasts, a log that the control file lists is gone, or is on another instance's disk: restore it, or run RMAN's CROSSCHECK ARCHIVELOG ALL."
                : ""));
  }
}
