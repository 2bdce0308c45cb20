package io.strait.node.connector.sqlserver.session;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.jdbc.session.Labels;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.apply.LockWait;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.socket.LinkSocketFactory;
import io.strait.persistence.sql.Sql;
import java.net.URL;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL Server, through Microsoft's driver. A session's label is its program name. */
public class SqlServerVendor implements Vendor {
  public static final String ENGINE = "sqlserver";

  private static final Pattern URL =
      Pattern.compile(
          "jdbc:sqlserver://"
              + JdbcUrl.ADDRESS.replace("(?::", "(?:\\\\(?<instance>[\\w$#]+))?(?::")
              + "(?<options>;.*)?");

  /** A value in braces may hold a semicolon, and a brace that is doubled. */
  private static final Pattern OPTION =
      Pattern.compile(
          ";\\s*(?:(?<name>[^=;]+?)\\s*=\\s*(?:\\{(?<braced>(?:[^}]|\\}\\})*+)\\}\\s*|(?<plain>[^;]*)))?");

  private static final Map<String, String> SYNONYMS =
      Map.of("database", "databaseName", "username", "user");

  private static final JdbcUrl.Rules RULES =
      new JdbcUrl.Rules(
          "jdbc:sqlserver://host:1433;databaseName=database;user=name;password={secret}",
          0, // the driver asks the server's browser for a named instance's port, or takes 1433
          List.of(
              """
              user password databaseName instanceName encrypt trustServerCertificate \
              hostNameInCertificate serverCertificate trustStore trustStorePassword \
              trustStoreType sslProtocol loginTimeout multiSubnetFailover domain"""
                  .split(" ")),
          List.of(
              """
              applicationName sendStringParametersAsUnicode sendTimeAsDatetime socketTimeout \
              selectMethod responseBuffering"""
                  .split(" ")));

  /** With XACT_ABORT, most errors would undo the whole transaction, past any savepoint. */
  private static final String SETUP =
      """
      set language us_english; set dateformat ymd; set nocount off; set xact_abort off;
      set ansi_nulls on; set ansi_padding on; set ansi_warnings on; set arithabort on;
      set concat_null_yields_null on; set quoted_identifier on; set numeric_roundabort off;
      set lock_timeout -1; set rowcount 0; set textsize 2147483647;
      set transaction isolation level read committed""";

  /**
   * Deadlocks and locks, a full log or disk, a restart, recovery and failover, and Azure's
   * throttling. While a database recovers, a login can get 4060, as for one that is not there.
   */
  private static final Set<Integer> TRANSIENT =
      Set.of(
          64, 233, 596, 701, 904, 921, 922, 927, 952, 976, 978, 983, 1105, 1204, 1205, 1222, 3906,
          3960, 4060, 4221, 6005, 6006, 8645, 9002, 10053, 10054, 10928, 10929, 17142, 18401, 40020,
          40143, 40166, 40197, 40501, 40540, 40613, 42108, 42109, 49918, 49919, 49920);

  /** No permission, and a session that has gone. */
  private static final Set<Integer> CANNOT_END = Set.of(6102, 6106);

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public JdbcUrl parse(Endpoint endpoint) {
    Matcher url = URL.matcher(endpoint.url());
    if (!url.matches()) {
      throw RULES.malformed();
    }
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (url.group("instance") != null) {
      given.put("instanceName", url.group("instance"));
    }
    String options = Objects.requireNonNullElse(url.group("options"), "");
    Matcher option = OPTION.matcher(options);
    for (int at = 0; at < options.length(); at = option.end()) {
      if (!option.region(at, options.length()).lookingAt()) {
        throw RULES.malformed();
      }
      String name = option.group("name");
      if (name != null) {
        String braced = option.group("braced");
        given.put(
            SYNONYMS.getOrDefault(name.toLowerCase(Locale.ROOT), name),
            braced == null ? option.group("plain").strip() : braced.replace("}}", "}"));
      }
    }
    return RULES.url(url, given.getOrDefault("databaseName", ""), given, endpoint);
  }

  @Override
  public Connection connect(JdbcUrl url, Owner owner) throws SQLException {
    Properties properties =
        url.properties(
            Map.of("loginTimeout", "10"),
            Map.of(
                "serverName",
                url.host().replaceAll("[\\[\\]]", ""),
                "applicationName",
                Labels.of(owner),
                "socketFactoryClass",
                LinkSocketFactory.class.getName(),
                "socketTimeout",
                "15000", // until the session is set up
                "sendTimeAsDatetime",
                "false",
                // A session that the driver made anew would have lost its settings.
                "connectRetryCount",
                "0"));
    if (url.port() != 0) {
      properties.put("portNumber", String.valueOf(url.port()));
    }
    return new com.microsoft.sqlserver.jdbc.SQLServerDriver()
        .connect("jdbc:sqlserver://", properties);
  }

  @Override
  public String setUp(Connection connection, Owner owner) throws SQLException {
    Sql.execute(connection, SETUP);
    return Sql.text(connection, "select @@spid");
  }

  @Override
  public List<Labelled> sessionsOf(Connection connection, Owner owner) throws SQLException {
    return Sql.list(
        connection,
        """
        select session_id, program_name from sys.dm_exec_sessions
        where program_name like ? and session_id <> @@spid
          and original_login_name = original_login()""",
        row -> new Labelled(row.getString(1), Labels.epoch(row.getString(2))),
        Labels.prefix(owner) + "%");
  }

  @Override
  public List<LockWait> lockWaits(Connection connection, Owner owner) throws SQLException {
    return Vendor.listLockWaits(
        connection,
        """
        select concat(object_schema_name(o.id) + '.', object_name(o.id)),
          r.blocking_session_id, b.login_name, b.program_name, b.host_name
        from sys.dm_exec_sessions w
          join sys.dm_exec_requests r on r.session_id = w.session_id and r.blocking_session_id <> 0
          left join sys.dm_exec_sessions b on b.session_id = r.blocking_session_id
          outer apply (
            select top 1 coalesce(p.object_id, try_cast(l.resource_associated_entity_id as int)) as id
            from sys.dm_tran_locks l
              left join sys.partitions p on p.hobt_id = l.resource_associated_entity_id
            where l.request_session_id = w.session_id and l.request_status <> 'GRANT') o
        where w.program_name like ?""",
        Labels.prefix(owner) + "%");
  }

  @Override
  public void end(Connection connection, String id) throws SQLException {
    try {
      Sql.execute(connection, "kill " + Integer.parseInt(id));
    } catch (SQLException e) {
      if (!CANNOT_END.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  @Override
  public boolean isWorking(Connection probe, String id) throws SQLException {
    // Without the right to see other sessions, nothing is known against this one.
    return Sql.holds(
        probe,
        """
        select case when has_perms_by_name(null, null, 'VIEW SERVER STATE') = 1 and not exists (
          select 1 from sys.dm_exec_requests
          where session_id = ? and coalesce(wait_type, '') <> 'ASYNC_NETWORK_IO')
        then 0 else 1 end""",
        Integer.parseInt(id));
  }

  @Override
  public String instance(Connection connection) throws SQLException {
    return Sql.text(connection, "select concat(@@servername, '/', db_name())");
  }

  @Override
  public boolean isTransient(SQLException failure) {
    return TRANSIENT.contains(failure.getErrorCode()) || JdbcSession.isLinkFailure(failure);
  }

  @Override
  public String quote(String identifier) {
    return '[' + identifier.replace("]", "]]") + ']';
  }
}
