package io.strait.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A real MariaDB server on loopback, in a temporary folder that goes away with it; a MySQL server
 * if STRAIT_MYSQLD names one. Its time zone is not UTC, and its binary log is fit for capture.
 */
public final class TestMariaDb implements AutoCloseable {
  private static final String USER = "strait";
  private static final String SCRIPT = Programs.inCheckout("scripts/mariadb").toString();

  /** Tests kill processes, never the machine, so nothing needs to reach the disk. */
  private static final String SETTINGS =
      """
      innodb_flush_log_at_trx_commit = 2
      innodb_doublewrite = 0
      sync_binlog = 0
      loose_debug_no_sync
      performance_schema = OFF
      default_time_zone = '-05:00'
      """;

  /** What docs/mysql.md asks for on a source, besides SELECT on the tables. */
  private static final String SOURCE_RIGHTS = "REPLICATION SLAVE, REPLICATION CLIENT";

  private static TestMariaDb shared;
  private static TestMariaDb sharedMySql;

  private final String password = UUID.randomUUID().toString();
  private final AtomicInteger databases = new AtomicInteger();
  private final int port = Ports.free();
  private final AtomicInteger logins = new AtomicInteger();
  private final Path home;
  private final Map<String, String> environment;

  private TestMariaDb(Path home, Map<String, String> environment) {
    this.home = home;
    this.environment = environment;
  }

  /** The one server of this JVM. Do not crash, close or reconfigure it. */
  public static synchronized TestMariaDb shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /**
   * Starts a private server. It is closed at the JVM's exit, if not before.
   *
   * @param settings lines of my.cnf, such as {@code binlog_format = MIXED}
   */
  public static TestMariaDb start(String... settings) {
    return start(Map.of(), settings);
  }

  /** The one MySQL server of this JVM. Do not crash, close or reconfigure it. */
  public static synchronized TestMariaDb sharedMySql() {
    if (sharedMySql == null) {
      sharedMySql = startMySql("performance_schema = ON");
    }
    return sharedMySql;
  }

  /** Starts a private server of the newest MySQL, which is fetched if it is missing. */
  public static TestMariaDb startMySql(String... settings) {
    return start(Map.of("STRAIT_MYSQLD", Programs.newestServer("mysql")), settings);
  }

  private static TestMariaDb start(Map<String, String> environment, String... settings) {
    try {
      TestMariaDb server =
          new TestMariaDb(Files.createTempDirectory("strait-mariadb-"), environment);
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      server.script("create", Integer.toString(server.port));
      server.restart(SETTINGS + String.join("\n", settings));
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** A file of the data folder, such as the certificates that MySQL makes for itself. */
  public Path dataFile(String name) {
    return home.resolve("data").resolve(name);
  }

  /** Options of a URL that check MySQL's own certificate. None for MariaDB, which makes none. */
  public String verifiedTls() {
    return isMySql() ? "&sslMode=verify-ca&serverSslCert=" + dataFile("ca.pem") : "";
  }

  public boolean isMySql() {
    return !database("mysql").rows("SELECT version()").get(0).contains("MariaDB");
  }

  /** Makes a database with a name of its own. */
  public Database newDatabase() {
    String name = "test_" + databases.incrementAndGet();
    database("mysql").execute("CREATE DATABASE " + name);
    return database(name);
  }

  /** A database that exists. */
  public Database database(String name) {
    return new Database(name);
  }

  /** Makes it a replica of the other, from the start of that one's log. */
  public void follow(TestMariaDb primary) {
    database("mysql")
        .execute(
            "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = "
                + primary.port
                + ", MASTER_USER = '"
                + USER
                + "', MASTER_PASSWORD = '"
                + primary.password
                + "', MASTER_USE_GTID = slave_pos; START SLAVE");
  }

  /** Stops the server with no checkpoint and no goodbye to its clients. */
  public void crash() {
    script("stop");
  }

  /**
   * Starts the server on the same port, crashing it first if it is running.
   *
   * @param settings lines to add to my.cnf
   */
  public void restart(String... settings) {
    crash();
    try {
      Files.writeString(
          home.resolve("my.cnf"), String.join("\n", settings) + "\n", StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    script("start");
  }

  private void script(String command, String... arguments) {
    ProcessBuilder script = new ProcessBuilder(SCRIPT, command, home.toString());
    script.command().addAll(List.of(arguments));
    script.environment().putAll(environment);
    script.environment().put("MYSQL_PWD", password);
    Programs.run(script);
  }

  @Override
  public synchronized void close() {
    if (!Files.exists(home)) {
      return;
    }
    if (Files.exists(home.resolve("pid"))) {
      crash();
    }
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A database of one test's own. Each call uses a new connection, as the superuser, in UTC. */
  public final class Database implements AutoCloseable {
    private final String name;

    private Database(String name) {
      this.name = name;
    }

    public String name() {
      return name;
    }

    /** A JDBC URL with the superuser's name and password in it. */
    public String url() {
      return url(USER, password);
    }

    public String url(String user, String password) {
      return "jdbc:mariadb://127.0.0.1:"
          + port
          + "/"
          + name
          + "?user="
          + URLEncoder.encode(user, UTF_8)
          + "&password="
          + URLEncoder.encode(password, UTF_8);
    }

    /** The URL of a new login that has the documented rights of a source, and no others. */
    public String sourceUrl() {
      return sourceUrlWith("SELECT");
    }

    /** The same, with the further rights that CUTOVER needs. */
    public String cutoverSourceUrl() {
      return sourceUrlWith("SELECT, LOCK TABLES, TRIGGER, EVENT, EXECUTE, SHOW VIEW");
    }

    private String sourceUrlWith(String tableRights) {
      return urlWith(
          tableRights + " ON " + name + ".*",
          SOURCE_RIGHTS + (isMySql() ? "" : ", BINLOG ADMIN") + " ON *.*");
    }

    /** For the driver alone, which unlike Strait does not use TLS by itself. */
    public String driverUrl() {
      return url() + "&allowPublicKeyRetrieval=true";
    }

    /**
     * The URL of a new login.
     *
     * @param grants all that it may do, each such as {@code SELECT, INSERT ON shop.*}
     */
    public String urlWith(String... grants) {
      String user = "login_" + logins.incrementAndGet();
      String account = user + "@'127.0.0.1'";
      StringBuilder sql =
          new StringBuilder("CREATE USER " + account + " IDENTIFIED BY '" + password + "'");
      for (String grant : grants) {
        sql.append("; GRANT ").append(grant).append(" TO ").append(account);
      }
      execute(sql.toString());
      return url(user, password);
    }

    /** A connection that takes several statements at once. */
    public Connection connect() {
      try {
        return DriverManager.getConnection(
            driverUrl()
                + "&allowMultiQueries=true"
                + "&tinyInt1isBit=false&sessionVariables=time_zone='+00:00'"
                // Unlike MySQL's default, MariaDB's takes zero dates.
                + ",sql_mode='STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'");
      } catch (SQLException e) {
        throw new IllegalStateException(e.getMessage(), e);
      }
    }

    /** Runs statements, each of which commits unless they say otherwise. */
    public void execute(String sql) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      } catch (SQLException e) {
        throw new IllegalStateException(e.getMessage(), e);
      }
    }

    /** One string for each row, with {@code |} between columns and NULL as "NULL". */
    public List<String> rows(String query) {
      try (Connection connection = connect()) {
        return TestDatabase.rows(connection, query);
      } catch (SQLException e) {
        throw new IllegalStateException(e.getMessage(), e);
      }
    }

    @Override
    public void close() {
      database("mysql").execute("SET lock_wait_timeout = 30; DROP DATABASE " + name);
    }
  }
}
