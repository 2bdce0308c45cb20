package io.strait.node.connector.postgres.session;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.apply.LockWait;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.value.BinaryType;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.socket.LinkSocketFactory;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Encoding;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/**
 * Sessions on PostgreSQL. The options that Strait depends on override the URL's, and the formatting
 * settings are pinned, so that a value's text means the same on every server.
 */
public final class PostgresVendor implements Vendor {
  public static final String PREFIX = "jdbc:postgresql:";

  /** The driver's option by which text in a SQL_ASCII database passes byte for byte. */
  public static final String UNCHECKED_TEXT = "allowEncodingChanges";

  public static final Vendor PLAIN = new PostgresVendor(Map.of());
  static final Vendor REPLICATION =
      new PostgresVendor(Map.of("replication", "database", "preferQueryMode", "simple"));

  private static final String SETUP =
      """
      select pg_backend_pid(), count(set_config(name, setting, false)) from (values
        ('search_path', 'pg_catalog, pg_temp'), ('TimeZone', 'UTC'), ('DateStyle', 'ISO, YMD'),
        ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'),
        ('lc_monetary', 'C'), ('xmloption', 'content'), ('array_nulls', 'on'),
        ('standard_conforming_strings', 'on'), ('quote_all_identifiers', 'off'),
        ('row_security', 'off'), ('jit', 'off'), ('client_min_messages', 'error'),
        ('default_transaction_isolation', 'read committed'), ('statement_timeout', '0'),
        ('lock_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
        ('idle_session_timeout', '0'), ('transaction_timeout', '0'),
        ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'),
        ('synchronous_commit', case when current_setting('synchronous_commit') in ('off', 'local')
                               then 'on' else current_setting('synchronous_commit') end)
      ) pinned (name, setting) where current_setting(name, true) is not null""";

  private static final Driver DRIVER = new Driver();

  /** Held here, since the level of a logger that is collected is forgotten. */
  private static final java.util.logging.Logger DRIVER_LOG = DRIVER.getParentLogger();

  static {
    // The driver would log a URL that it cannot parse, password and all.
    DRIVER_LOG.setLevel(java.util.logging.Level.OFF);
  }

  private final Map<String, String> mode;

  private PostgresVendor(Map<String, String> mode) {
    this.mode = mode;
  }

  @Override
  public String engine() {
    return PostgresTypes.ENGINE;
  }

  /** A URL can name several servers. The address is the first one's, and the options hold all. */
  @Override
  public JdbcUrl parse(Endpoint endpoint) {
    String url = endpoint.url();
    boolean loginBeforeHost = url.split("\\?", 2)[0].contains("@");
    Properties parsed = loginBeforeHost ? null : Driver.parseURL(url, null);
    if (parsed == null) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL is malformed.",
          "Write it as jdbc:postgresql://host:5432/database?user=name&password=secret, with"
              + " special characters percent-encoded.");
    }
    Map<String, String> options = new HashMap<>();
    parsed.forEach((name, value) -> options.put(name.toString(), value.toString()));
    if (endpoint.user() != null) {
      options.put("user", endpoint.user());
    }
    if (endpoint.password() != null) {
      options.put("password", endpoint.password());
    }
    return new JdbcUrl(
        parsed.getProperty("PGHOST").split(",", 2)[0],
        Integer.parseInt(parsed.getProperty("PGPORT").split(",", 2)[0]),
        parsed.getProperty("PGDBNAME", ""),
        options);
  }

  @Override
  public Connection connect(JdbcUrl url, Owner owner) throws SQLException {
    return connect(url, owner.label(), mode);
  }

  @Override
  public Connection probe(JdbcUrl url, Owner admin) throws SQLException {
    return connect(url, "strait probe", Map.of("connectTimeout", "4", "socketTimeout", "4"));
  }

  private static Connection connect(JdbcUrl url, String label, Map<String, String> options)
      throws SQLException {
    Properties properties =
        url.properties(
            Map.of(
                "connectTimeout", "5", "tcpKeepAlive", "true", "targetServerType", "preferPrimary"),
            Map.of());
    properties.put("ApplicationName", label);
    properties.put("assumeMinServerVersion", "10");
    properties.put("socketFactory", LinkSocketFactory.class.getName());
    properties.put("socketTimeout", "15"); // until the session is set up
    properties.put("loginTimeout", "0"); // any other value connects on another thread
    properties.put("preferQueryMode", "extended");
    properties.put("autosave", "never");
    properties.put("readOnly", "false");
    properties.put("maxSendBufferSize", String.valueOf(128 << 10));
    properties.put("binaryTransferDisable", "");
    properties.put("binaryTransferEnable", BinaryType.arrayTypeIds());
    properties.putAll(options);
    Connection connection = requireNonNull(DRIVER.connect(PREFIX + "//", properties));
    if (Boolean.parseBoolean(properties.getProperty(UNCHECKED_TEXT))) {
      passTextUnchecked(connection.unwrap(BaseConnection.class));
    }
    return connection;
  }

  /**
   * The server then neither checks nor converts text. Names and messages are still read as UTF-8.
   */
  private static void passTextUnchecked(BaseConnection connection) throws SQLException {
    if (!"SQL_ASCII".equals(connection.getParameterStatus("server_encoding"))) {
      return;
    }
    Sql.execute(connection, "set client_encoding = 'SQL_ASCII'");
    try {
      Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
      stream.setAccessible(true);
      ((PGStream) stream.get(connection.getQueryExecutor()))
          .setEncoding(Encoding.getJVMEncoding("UTF-8"));
    } catch (ReflectiveOperationException | IOException e) {
      throw new LinkageError("the PostgreSQL driver is not the one that Strait was built with", e);
    }
  }

  @Override
  public String setUp(Connection connection, Owner owner) throws SQLException {
    return Sql.text(connection, SETUP);
  }

  @Override
  public List<Labelled> sessionsOf(Connection connection, Owner owner) throws SQLException {
    return Sql.list(
        connection,
        """
        select pid, substring(application_name from '\\d{1,18}$')::bigint
        from pg_stat_activity
        where starts_with(application_name, ?) and pid <> pg_backend_pid()
          and datname = current_database() and usename = session_user""",
        row -> new Labelled(row.getString(1), row.getLong(2)),
        owner.labelPrefix());
  }

  /** A wait for a row can name only a transaction. Its table is then one that both have locked. */
  @Override
  public List<LockWait> lockWaits(Connection connection, Owner owner) throws SQLException {
    return Vendor.listLockWaits(
        connection,
        """
        with locks as materialized (select pid, relation, locktype, granted from pg_locks where relation is not null)
        select (select c.oid::regclass::text
                from locks l join pg_class c on c.oid = l.relation and c.relkind in ('r', 'p')
                where l.pid = w.pid
                order by not l.granted or l.locktype = 'tuple' desc,
                  l.relation in (select relation from locks where pid is not distinct from nullif(holder, 0)) desc,
                  strpos(w.query, '"' || c.relname || '"') > 0 desc
                limit 1),
          coalesce(nullif(holder, 0)::text, 'of a prepared transaction'),
          b.usename, b.application_name, host(b.client_addr)
        from pg_stat_activity w
          cross join unnest(pg_blocking_pids(w.pid)) holder
          left join pg_stat_activity b on b.pid = holder
        where starts_with(w.application_name, ?) and w.datname = current_database()
          and w.wait_event_type = 'Lock'""",
        owner.labelPrefix());
  }

  @Override
  public void end(Connection connection, String id) throws SQLException {
    Sql.holds(connection, "select pg_terminate_backend(?::int)", id);
  }

  @Override
  public boolean isWorking(Connection probe, String id) throws SQLException {
    return Sql.holds(
        probe,
        "select coalesce(wait_event_type, '') not in ('Client', 'Activity')"
            + " from pg_stat_activity where pid = ?::int",
        id);
  }

  /** A rollback would wait for ever behind a COPY that was broken off. */
  @Override
  public void close(Connection connection) throws SQLException {
    connection.close();
  }

  /** A copy of the database, made by any means, has another name. */
  @Override
  public String instance(Connection connection) throws SQLException {
    return Sql.text(connection, CatalogSql.INSTANCE);
  }

  @Override
  public boolean isTransient(SQLException failure) {
    return PostgresErrors.isTransient(failure);
  }

  @Override
  public String quote(String identifier) {
    return Quote.name(identifier);
  }
}
