package io.strait.node.connector.debezium;

import io.strait.config.command.Begin;
import io.strait.node.connector.debezium.TableCatalog.Queries;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * MariaDB through Debezium's connector, for tests only: it puts the adapter on a real server's log.
 * It knows whole numbers and strings, and no DDL. A commit number is a GTID's sequence number.
 */
public final class MariaDbThroughDebezium implements SourceDialect {
  private static final Queries QUERIES =
      new Queries(
          """
          select crc32(table_name), table_schema, table_name, table_rows
          from information_schema.tables where table_schema = database()""",
          """
          select table_name, column_name, column_type, character_maximum_length, is_nullable = 'NO'
          from information_schema.columns where table_schema = ? order by table_name, ordinal_position""",
          row ->
              CapturedTable.Field.of(
                  row.getString(2),
                  row.getString(3),
                  row.getInt(4) == 0
                      ? DataType.of(DataType.Kind.INT32)
                      : new DataType(DataType.Kind.TEXT, row.getInt(4), DataType.UNSIZED),
                  false,
                  row.getBoolean(5)),
          """
          select table_name, index_name, 'PRIMARY', column_name from information_schema.statistics
          where table_schema = ? and index_name = 'PRIMARY' order by table_name, seq_in_index""",
          "select 0, 0");

  private final Access access;
  private final JdbcSession session;

  public MariaDbThroughDebezium(Access access) {
    this.access = access;
    session = openSession();
  }

  @Override
  public JdbcSession session() {
    return session;
  }

  @Override
  public JdbcSession openSession() {
    return MySqlVendor.open(access);
  }

  @Override
  public TableCatalog catalog() {
    return new TableCatalog(session, QUERIES);
  }

  @Override
  public TableName marker() {
    return new TableName(session.url().database(), "strait_marker");
  }

  @Override
  public boolean isOwn(TableName table) {
    return table.equals(marker());
  }

  @Override
  public String history() {
    return session.call(open -> Sql.text(open, "select @@server_id"));
  }

  @Override
  public List<Finding> check(List<CapturedTable> tables) {
    return List.of();
  }

  @Override
  public boolean logsSchemaChanges() {
    return true;
  }

  @Override
  public List<CapturedTable> withLogging(List<CapturedTable> tables) {
    return tables.stream().map(table -> table.loggedVia("binlog")).toList();
  }

  @Override
  public void startLogging(CapturedTable table, String inUse) {
    throw new UnsupportedOperationException("every table is logged");
  }

  @Override
  public void createMarker() {
    session.execute("create table if not exists strait_marker (id int primary key, marks int)");
    session.execute("insert ignore into strait_marker values (1, 0)");
  }

  @Override
  public long mark() {
    session.execute("update strait_marker set marks = marks + 1");
    return sequenceOf(session.call(open -> Sql.text(open, "select @@last_gtid"))) + 1;
  }

  @Override
  public Position now() {
    return new Position(mark(), "");
  }

  @Override
  public Position locate(Begin begin, List<CapturedTable> tables, Consumer<String> notes) {
    return new Position(((Begin.AtCsn) begin).csn(), "");
  }

  @Override
  public String format(long csn) {
    return Long.toString(csn);
  }

  @Override
  public String needed(Position position) {
    return "binlog from " + position.csn();
  }

  @Override
  public View view(List<CapturedTable> tables, boolean tied) {
    JdbcSession reader = openSession();
    reader.execute("set transaction isolation level repeatable read");
    reader.execute("start transaction with consistent snapshot");
    String gtid =
        reader.call(
            open ->
                Sql.text(
                    open,
                    "select binlog_gtid_pos(?, ?)",
                    Sql.list(open, "show status like 'binlog_snapshot_%'", row -> row.getString(2))
                        .toArray()));
    return new View(sequenceOf(gtid) + 1, "", reader);
  }

  @Override
  public String read(ResultSet row, int index, Column column) throws SQLException {
    return row.getString(index);
  }

  @Override
  public Optional<Fault> explainRead(SQLException failure, TableName table) {
    return Optional.empty();
  }

  @Override
  public LogReading reading(List<CapturedTable> tables, Position resume, Authors authors) {
    return new Binlog(session.url(), "0-" + history() + "-" + (resume.csn() - 1));
  }

  private static long sequenceOf(String gtid) {
    return Long.parseLong(gtid.substring(gtid.lastIndexOf('-') + 1));
  }

  private static final class Binlog implements LogReading {
    private final JdbcUrl url;
    private final String after;
    private long lastWithRows;

    Binlog(JdbcUrl url, String after) {
      this.url = url;
      this.after = after;
    }

    /** The binlog has a connection of its own, so this connector needs the address. */
    @Override
    public Map<String, String> settings() {
      return Map.of(
          DebeziumTask.TASK_CLASS,
          "io.debezium.connector.mariadb.MariaDbConnectorTask",
          "connector.class",
          "io.debezium.connector.mariadb.MariaDbConnector",
          "database.hostname",
          url.host(),
          "database.port",
          Integer.toString(url.port()),
          "database.user",
          url.option("user", ""),
          "database.password",
          url.option("password", ""),
          "database.server.id",
          "5400",
          "connect.keep.alive",
          "false",
          "provide.transaction.metadata",
          "true",
          "schema.history.internal.ddl.filter",
          "(?s).*");
    }

    @Override
    public String catalog() {
      return "";
    }

    @Override
    public Map<String, Object> offset() {
      return Map.of("file", "", "pos", 4L, "gtids", after);
    }

    @Override
    public Connection adapt(Connection connection) {
      return connection;
    }

    @Override
    public String plain(Object value) {
      return value instanceof byte[] bytes
          ? new String(bytes, StandardCharsets.UTF_8)
          : value.toString();
    }

    @Override
    public long commitOf(ConnectorRecord record) {
      if (record.isProgress()) {
        return record.kind() == ConnectorRecord.Kind.TRANSACTION_END ? lastWithRows + 1 : 0;
      }
      lastWithRows = sequenceOf(record.sourceText("gtid"));
      return lastWithRows;
    }

    @Override
    public Entry.Begin begin(ConnectorRecord record, long csn) {
      return new Entry.Begin(csn, Long.parseLong(record.sourceText("ts_us")), csn, "");
    }

    @Override
    public String text(Column column, String plain) {
      return plain;
    }

    @Override
    public void requireLog(Position position) {}

    @Override
    public boolean missesPurges() {
      return false;
    }

    @Override
    public Optional<Fault> explain(SQLException failure, Position position) {
      return Optional.empty();
    }
  }

  @Override
  public List<String> ruleQueries() {
    return List.of();
  }
}
