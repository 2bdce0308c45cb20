package io.strait.node.connector.mysql.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.jdbc.session.Labels;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.apply.LockWait;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.socket.LinkSocketFactory;
import io.strait.persistence.sql.Sql;
import java.net.URL;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * MySQL and MariaDB, both through MariaDB's driver.
 *
 * <p>Neither server shows a session's name without the performance schema, so a session is labelled
 * by the named locks that it holds: one that says whose it is, and one for each bit of its epoch.
 */
public final class MySqlVendor implements Vendor {
  public static final String ENGINE = "mysql";

  private static final Pattern URL =
      Pattern.compile(
          "jdbc:(?:mariadb|mysql)://"
              + JdbcUrl.ADDRESS
              + "(?:/(?<database>[^?/]*))?(?:\\?(?<options>.*))?");

  private static final JdbcUrl.Rules RULES =
      new JdbcUrl.Rules(
          "jdbc:mariadb://host:3306/database?user=name&password=secret, with special characters"
              + " percent-encoded",
          3306,
          List.of(
              """
              user password sslMode useSSL serverSslCert trustStore trustStorePassword \
              trustStoreType keyStore keyStorePassword keyStoreType keyPassword \
              enabledSslProtocols enabledSslCipherSuites allowPublicKeyRetrieval \
              serverRsaPublicKeyFile connectTimeout useCompression"""
                  .split(" ")),
          List.of(
              """
              useUnicode characterEncoding serverTimezone connectionTimeZone timezone \
              zeroDateTimeBehavior tinyInt1isBit yearIsDateType rewriteBatchedStatements \
              useServerPrepStmts cachePrepStmts useBulkStmts autoReconnect socketTimeout \
              tcpKeepAlive permitMysqlScheme"""
                  .split(" ")));

  /** Strict, but taking every date that a source in a laxer mode can hold. */
  private static final String SETUP =
      """
      set session time_zone = '+00:00', lc_messages = 'en_US', lc_time_names = 'en_US',
        sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',
        sql_notes = 1, sql_safe_updates = 0, sql_auto_is_null = 0, sql_quote_show_create = 1,
        sql_select_limit = 18446744073709551615, sql_big_selects = 1, completion_type = 0,
        foreign_key_checks = 1, unique_checks = 1, group_concat_max_len = 1048576,
        wait_timeout = 2147483, net_read_timeout = 3600, net_write_timeout = 86400,""";

  /**
   * A full disk or server, shutdown, a killed session, lock waits and deadlocks, a server that has
   * become read-only, and a Galera node that is not ready.
   */
  private static final Set<Integer> TRANSIENT =
      Set.of(
          1020, 1021, 1037, 1038, 1040, 1041, 1047, 1053, 1114, 1135, 1152, 1158, 1159, 1160, 1161,
          1180, 1203, 1205, 1213, 1226, 1290, 1317, 1412, 1637, 1792, 1836, 1927, 3101, 4031);

  private static final int PACKET_TOO_LARGE = 1153;
  private static final int NO_SUCH_SESSION = 1094;
  private static final int TABLE_SKIPPED = 1684;
  private static final int NOT_OWNER = 1095;

  public static JdbcSession open(Access access) {
    return new JdbcSession(access, new MySqlVendor());
  }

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
    String database = RULES.decode(Objects.requireNonNullElse(url.group("database"), ""));
    JdbcUrl parsed = RULES.url(url, database, RULES.query(url.group("options")), endpoint);
    MySqlTls.check(parsed);
    return parsed;
  }

  @Override
  public Connection connect(JdbcUrl url, Owner owner) throws SQLException {
    // The driver would log every error that the server returns, with the values in it.
    System.setProperty("mariadb.logging.disable", "true");
    Properties properties =
        url.properties(
            Map.of("connectTimeout", "5000"),
            Map.of(
                "socketFactory", LinkSocketFactory.class.getName(),
                "socketTimeout", "15000", // until the session is set up
                "allowLocalInfile", "false",
                "permitRedirect", "false",
                "tinyInt1isBit", "false",
                "yearIsDateType", "false",
                "useBulkStmtsForInserts", "true",
                "transactionIsolation", "REPEATABLE-READ",
                "connectionAttributes", "program_name:strait"));
    if (!url.database().isEmpty()) {
      properties.put("database", url.database());
    }
    return MySqlTls.connect(url, properties);
  }

  @Override
  public Optional<String> loginRemedy(SQLException failure) {
    return MySqlTls.remedy(failure);
  }

  /** What MySQL's MD5() gave, until 9.6 dropped it. Locks and instances are named with it. */
  public static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  public static boolean isMariaDb(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
  }

  @Override
  public String setUp(Connection connection, Owner owner) throws SQLException {
    Sql.execute(
        connection,
        SETUP
            + (isMariaDb(connection)
                ? " max_statement_time = 0, idle_transaction_timeout = 0,"
                    + " idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0"
                : " max_execution_time = 0, information_schema_stats_expiry = 0"));
    String id = Sql.text(connection, "select connection_id()");
    String label = Labels.prefix(owner) + id;
    Sql.execute(
        connection,
        Stream.concat(
                BitSet.valueOf(new long[] {owner.epoch()}).stream().mapToObj(bit -> " " + bit),
                Stream.of("")) // last, so that no one sees half an epoch
            .map(bit -> "get_lock('" + label + bit + "', 0)")
            .collect(Collectors.joining(", ", "do ", "")));
    return id;
  }

  @Override
  public List<Labelled> sessionsOf(Connection connection, Owner owner) throws SQLException {
    String holds = "(is_used_lock(concat('" + Labels.prefix(owner) + "', id, '%s')) <=> id)";
    String epoch =
        IntStream.range(0, Long.SIZE - 1)
            .mapToObj(bit -> "(" + holds.formatted(" " + bit) + " << " + bit + ")")
            .collect(Collectors.joining(" | "));
    return Sql.list(
        connection,
        "select id, %s from information_schema.processlist where id <> connection_id() and %s"
            .formatted(epoch, holds.formatted("")),
        row -> new Labelled(row.getString(1), row.getLong(2)));
  }

  @Override
  public List<LockWait> lockWaits(Connection connection, Owner owner) throws SQLException {
    MySqlLockWaits waits = new MySqlLockWaits(connection, this);
    List<LockWait> found = new ArrayList<>();
    for (Labelled session : sessionsOf(connection, owner)) {
      found.addAll(waits.of(Long.parseLong(session.id())));
    }
    return found;
  }

  @Override
  public void end(Connection connection, String id) throws SQLException {
    try {
      Sql.execute(connection, "kill connection " + Long.parseLong(id));
    } catch (SQLException e) {
      if (e.getErrorCode() != NO_SUCH_SESSION && e.getErrorCode() != NOT_OWNER) {
        throw e;
      }
    }
  }

  @Override
  public boolean isWorking(Connection probe, String id) throws SQLException {
    return Sql.holds(
        probe,
        "select command <> 'Sleep' and coalesce(state, '') not in"
            + " ('Writing to net', 'Sending to client', 'Reading from net', 'Receiving from client')"
            + " from information_schema.processlist where id = ?",
        id);
  }

  @Override
  public String instance(Connection connection) throws SQLException {
    return Sql.text(connection, "select concat_ws('/', @@hostname, @@port, @@server_id)")
        + "/"
        + md5(Sql.text(connection, "select @@datadir"));
  }

  @Override
  public boolean isTransient(SQLException failure) {
    return TRANSIENT.contains(failure.getErrorCode())
        || (JdbcSession.isLinkFailure(failure) && failure.getErrorCode() != PACKET_TOO_LARGE);
  }

  @Override
  public String quote(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  /** A session that holds any table does not wait for another's DDL, and only gets a warning. */
  @Override
  public boolean skippedTables(Connection open) throws SQLException {
    for (java.sql.SQLWarning each = open.getWarnings();
        each != null;
        each = each.getNextWarning()) {
      if (each.getErrorCode() == TABLE_SKIPPED || TRANSIENT.contains(each.getErrorCode())) {
        return true;
      }
    }
    return false;
  }
}
