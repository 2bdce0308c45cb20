package io.strait.node.connector.oracle.session;

import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.jdbc.session.Labels;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.apply.LockWait;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.OracleSessions;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import oracle.jdbc.datasource.impl.OracleDataSource;

/** Oracle, through the thin driver. A session's label is its client identifier. */
public class OracleVendor implements Vendor {
  public static final String ENGINE = "oracle";

  /** The error of DDL whose table is locked. */
  public static final int RESOURCE_BUSY = 54;

  /** The driver takes these from the node's locale and time zone. */
  private static final String SETUP =
      """
      alter session set nls_language = 'AMERICAN' nls_territory = 'AMERICA'
        nls_calendar = 'GREGORIAN' nls_sort = 'BINARY' nls_comp = 'BINARY'
        nls_numeric_characters = '.,' nls_nchar_conv_excp = 'TRUE'
        nls_date_format = 'YYYY-MM-DD HH24:MI:SS'
        nls_timestamp_format = 'YYYY-MM-DD HH24:MI:SS.FF'
        nls_timestamp_tz_format = 'YYYY-MM-DD HH24:MI:SS.FFTZH:TZM'""";

  /** Limits on sessions, locks, a stuck archiver, start and shutdown, the listener, the link. */
  private static final Set<Integer> TRANSIENT =
      Set.of(
          18, 20, 28, 31, 51, 54, 60, 257, 1012, 1013, 1033, 1034, 1089, 1090, 1092, 1109, 2396,
          3113, 3114, 3135, 4021, 4031, 4068, 8177, 12170, 12514, 12516, 12518, 12519, 12520, 12521,
          12528, 12537, 12541, 12543, 12545, 16000, 17002, 17008, 17410, 17800, 17868, 18730, 25408,
          30006);

  /** No such view, and no privilege. */
  private static final Set<Integer> CANNOT_END = Set.of(942, 1031);

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public JdbcUrl parse(Endpoint endpoint) {
    return OracleUrl.parse(endpoint, new TnsAdmin(System.getenv("TNS_ADMIN")));
  }

  /** The URL as the driver is given it, without the login. */
  public static String driverUrl(JdbcUrl url) {
    return "jdbc:oracle:thin:@" + url.option(OracleUrl.DESCRIPTOR, "");
  }

  @Override
  public Connection connect(JdbcUrl url, Owner owner) throws SQLException {
    return dataSource(url).getConnection();
  }

  /** Unpooled connections, which give up on a server that is silent for 15 seconds. */
  public static DataSource dataSource(JdbcUrl url) throws SQLException {
    Properties properties =
        url.properties(
            Map.of("oracle.net.CONNECT_TIMEOUT", "5000"),
            Map.of(
                "oracle.jdbc.ReadTimeout",
                "15000", // until the session is set up
                "oracle.jdbc.timezoneAsRegion",
                "false",
                "oracle.jdbc.fanEnabled",
                "false",
                "SetFloatAndDoubleUseBinary",
                "true",
                "oracle.jdbc.implicitStatementCacheSize",
                "50",
                "oracle.net.keepAlive",
                "true",
                "oracle.net.TCP_KEEPIDLE",
                "30",
                "oracle.net.TCP_KEEPINTERVAL",
                "10",
                "oracle.net.TCP_KEEPCOUNT",
                "3",
                "v$session.program",
                "strait"));
    properties.remove(OracleUrl.DESCRIPTOR);
    OracleDataSource source = new OracleDataSource();
    source.setURL(driverUrl(url));
    source.setUser(url.option("user", ""));
    source.setPassword(url.option("password", ""));
    source.setConnectionProperties(properties);
    return source;
  }

  @Override
  public String setUp(Connection connection, Owner owner) throws SQLException {
    Sql.execute(connection, SETUP);
    Sql.execute(connection, "alter session set time_zone = '+00:00'");
    Sql.execute(connection, "alter session set commit_wait = 'FORCE_WAIT'");
    Sql.update(connection, "begin dbms_session.set_identifier(?); end;", Labels.of(owner));
    return Sql.text(connection, "select sys_context('USERENV', 'SID') from dual");
  }

  @Override
  public List<Labelled> sessionsOf(Connection connection, Owner owner) throws SQLException {
    try {
      return Sql.list(
          connection,
          """
          select %s, client_identifier from gv$session
          where client_identifier like ? and username = user and status <> 'KILLED'
            and (sid <> sys_context('USERENV', 'SID')
                 or inst_id <> sys_context('USERENV', 'INSTANCE'))"""
              .formatted(OracleSessions.ID),
          row -> new Labelled(row.getString(1), Labels.epoch(row.getString(2))),
          Labels.prefix(owner) + "%");
    } catch (SQLException e) {
      if (CANNOT_END.contains(e.getErrorCode())) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public List<LockWait> lockWaits(Connection connection, Owner owner) throws SQLException {
    return Vendor.listLockWaits(
        connection,
        """
        select (select o.owner || '.' || o.object_name from all_objects o
                where o.object_id = case when w.event like 'enq: TM%' then w.p2 else w.row_wait_obj# end),
          b.sid || ',' || b.serial# || ',@' || b.inst_id, b.username, b.program, b.machine
        from gv$session w
          join gv$session b on b.inst_id = w.blocking_instance and b.sid = w.blocking_session
        where w.client_identifier like ? and w.wait_class in ('Application', 'Concurrency')""",
        Labels.prefix(owner) + "%");
  }

  @Override
  public void end(Connection connection, String id) throws SQLException {
    try {
      OracleSessions.end(connection, id);
    } catch (SQLException e) {
      if (!CANNOT_END.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  @Override
  public String instance(Connection connection) throws SQLException {
    return Sql.text(
        connection,
        "select sys_context('USERENV', 'SERVER_HOST') || '/'"
            + " || sys_context('USERENV', 'DB_UNIQUE_NAME') || '/'"
            + " || sys_context('USERENV', 'CON_NAME') from dual");
  }

  @Override
  public boolean isTransient(SQLException failure) {
    return failure instanceof java.sql.SQLRecoverableException
        || TRANSIENT.contains(failure.getErrorCode());
  }

  @Override
  public String quote(String identifier) {
    if (identifier.contains("\"") || identifier.contains("\0")) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED,
          "Oracle has no way to write the name " + TableName.readable(identifier) + ".",
          "Map it to a name without a double quote.");
    }
    return '"' + identifier + '"';
  }
}
