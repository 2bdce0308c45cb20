package io.strait.node.connector.oracle.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.command.Begin;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.SourceDialect;
import io.strait.node.connector.debezium.SourceLog;
import io.strait.node.connector.debezium.TableCatalog;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.oracle.session.DictionaryViews;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Oracle as a source, through LogMiner. A commit number is a commit's SCN. */
public final class OracleSource implements SourceDialect {
  static final String OWN = "STRAIT_";

  private static final String ALL_COLUMNS = "all columns";

  private static final int ALREADY_LOGGED = 32588;
  private static final int NAME_IN_USE = 955;
  private static final int DEFINITION_CHANGED = 1466;

  private final Access access;
  private final JdbcSession session;
  private final RedoLogs logs;
  private final String user;
  private final DictionaryViews views;
  private final int charset;

  public OracleSource(Access access) {
    this(access, new OracleVendor());
  }

  OracleSource(Access access, OracleVendor vendor) {
    this.access = access;
    session = new JdbcSession(access, vendor);
    logs = new RedoLogs(session);
    user = session.call(open -> Sql.text(open, "select user from dual"));
    views = session.call(DictionaryViews::of);
    charset = session.call(OracleValues::charset);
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
    return OracleCatalog.RULES.stream().map(views::widest).toList();
  }

  @Override
  public TableCatalog catalog() {
    return new TableCatalog(session, OracleCatalog.queries(views));
  }

  @Override
  public TableName marker() {
    return new TableName(user, OWN + "MARKER");
  }

  @Override
  public boolean isOwn(TableName table) {
    return table.schema().equals(OWN + "JOURNAL")
        || (table.schema().equals(user) && table.name().startsWith(OWN));
  }

  @Override
  public String history() {
    return session.call(
        open -> Sql.text(open, "select dbid || '/' || resetlogs_change# from v$database"));
  }

  @Override
  public List<Finding> check(List<CapturedTable> tables) {
    return session.call(open -> new OracleChecks(open, session.vendor(), user).of(tables));
  }

  @Override
  public List<String> obstacles(CapturedTable table) {
    List<String> reasons = new ArrayList<>(table.obstacles());
    Stream.concat(Stream.of(table.name().name()), table.columns().stream().map(Column::name))
        .filter(name -> name.getBytes(UTF_8).length > OracleCatalog.LONGEST_NAME)
        .forEach(
            name ->
                reasons.add("LogMiner skips it, as the name " + name + " has more than 30 bytes"));
    return reasons;
  }

  @Override
  public boolean logsSchemaChanges() {
    return true;
  }

  @Override
  public List<CapturedTable> withLogging(List<CapturedTable> tables) {
    Set<TableName> logged =
        Set.copyOf(
            session.call(
                open ->
                    Sql.list(
                        open,
                        "select owner, table_name from all_log_groups where log_group_type = 'ALL COLUMN LOGGING'",
                        row -> new TableName(row.getString(1), row.getString(2)))));
    return tables.stream()
        .map(table -> table.loggedVia(logged.contains(table.name()) ? ALL_COLUMNS : ""))
        .toList();
  }

  @Override
  public void startLogging(CapturedTable table, String inUse) {
    session.execute("alter session set ddl_lock_timeout = 1");
    try {
      Sql.execute(session.connection(), OracleChecks.logAllColumns(session.vendor(), table.name()));
    } catch (SQLException e) {
      if (e.getErrorCode() == OracleVendor.RESOURCE_BUSY) {
        throw new Fault(
            Code.SOURCE_TABLE_BUSY,
            "Table " + table.name() + " is in use by a long transaction.",
            "");
      } else if (e.getErrorCode() != ALREADY_LOGGED) {
        throw OracleChecks.lackingRights(e, session.vendor(), table.name(), user)
            .orElseGet(() -> session.fault(e));
      }
    }
  }

  @Override
  public void createMarker() {
    String marker = session.vendor().quote(marker());
    try {
      Sql.execute(
          session.connection(),
          "create table " + marker + " (id number(1) primary key, marks number)");
    } catch (SQLException e) {
      if (e.getErrorCode() != NAME_IN_USE) {
        throw session.fault(e);
      }
    }
    session.execute(
        "insert into %s select 1, 0 from dual where not exists (select 1 from %s)"
            .formatted(marker, marker));
  }

  @Override
  public long mark() {
    long before = logs.currentScn();
    session.execute("update " + session.vendor().quote(marker()) + " set marks = marks + 1");
    return before + 1;
  }

  @Override
  public Position now() {
    return logs.now();
  }

  @Override
  public Position locate(Begin begin, List<CapturedTable> tables, Consumer<String> notes) {
    return logs.locate(begin, tables, notes);
  }

  @Override
  public String format(long csn) {
    return "SCN " + csn;
  }

  @Override
  public String needed(Position position) {
    return logs.needed(position);
  }

  @Override
  public View view(List<CapturedTable> tables, boolean tied) {
    session
        .call(open -> new OracleChecks(open, session.vendor(), user).ofPolicies(tables))
        .forEach(OracleChecks::refuse);
    if (tied) {
      long scn = logs.currentScn();
      return new View(scn + 1, " as of scn " + scn, null);
    }
    JdbcSession reader = openSession();
    try {
      reader.connection().setAutoCommit(false);
      Sql.execute(reader.connection(), "set transaction read only");
    } catch (SQLException e) {
      reader.close();
      throw reader.fault(e);
    }
    return new View(0, "", reader);
  }

  @Override
  public String selected(Column column) {
    return OracleValues.selected(column, session.vendor().quote(column.name()));
  }

  @Override
  public @Nullable String read(ResultSet row, int index, Column column) throws SQLException {
    String text = OracleValues.read(row, index, column);
    return text == null ? null : OracleValues.decoded(column, text, charset);
  }

  @Override
  public Optional<Fault> explainRead(SQLException failure, TableName table) {
    if (failure.getErrorCode() == DEFINITION_CHANGED) {
      return Optional.of(
          new Fault(Code.SOURCE_TABLE_BUSY, "Table " + table + " was altered just now.", ""));
    }
    return Optional.of(failure)
        .filter(TableReads::isTooOld)
        .map(
            any ->
                new Fault(
                    Code.LOAD_FAILED,
                    "The source's undo did not last until " + table + " had been read.",
                    "Raise UNDO_RETENTION and the size of the undo tablespace, then START the process."))
        .or(() -> OracleChecks.lackingRights(failure, session.vendor(), table, user));
  }

  @Override
  public Optional<SequenceReader> openSequences() {
    return Optional.of(new OracleSequenceReader(openSession()));
  }

  @Override
  public SourceLog reading(List<CapturedTable> tables, Position resume, Authors authors) {
    return new Mining(session, OracleCatalog.queries(views), marker(), tables, resume, authors);
  }
}
