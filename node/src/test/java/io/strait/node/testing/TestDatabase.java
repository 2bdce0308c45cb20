package io.strait.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A database of one test's own. Each call uses a new connection, as the superuser. */
public final class TestDatabase implements AutoCloseable {
  private static final String PINNED_FORMATS =
      """
      SET TimeZone = 'UTC'; SET IntervalStyle = 'postgres'; SET extra_float_digits = 3;
      SET bytea_output = 'hex'; SET lc_monetary = 'C'
      """;

  private static final String USER_TABLES =
      """
      SELECT n.nspname, c.relname, c.relkind = 'p'
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^pg_'
        AND n.nspname NOT IN ('information_schema', 'strait')
      """;

  private static final String DIGEST =
      """
      SELECT count(*) || ' rows, hash '
        || coalesce(sum(('x' || left(md5(ROW(t.*)::text), 15))::bit(60)::bigint), 0)
      FROM %s t
      """;

  private final TestPostgres server;
  private final String name;

  TestDatabase(TestPostgres server, String name) {
    this.server = server;
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** A JDBC URL with the superuser's name and password in it. */
  public String url() {
    return url(TestPostgres.USER, server.password());
  }

  public String url(String user, String password) {
    return "jdbc:postgresql://127.0.0.1:"
        + server.port()
        + "/"
        + name
        + "?user="
        + URLEncoder.encode(user, UTF_8)
        + "&password="
        + URLEncoder.encode(password, UTF_8);
  }

  public Connection connect() {
    try {
      return DriverManager.getConnection(url());
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Runs statements, which make one transaction unless they say otherwise. */
  public void execute(String sql) {
    connected(
        connection -> {
          Sql.execute(connection, sql);
          return null;
        });
  }

  /** One string for each row, with {@code |} between columns, NULL as "NULL" and times in UTC. */
  public List<String> rows(String query) {
    return connected(connection -> rows(connection, query));
  }

  /**
   * The count and an order-independent hash of the rows of each user table outside schema strait,
   * all from one snapshot. A partitioned table stands for all of its partitions' rows.
   */
  public Map<String, String> digests() {
    return connected(
        connection -> {
          connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
          return Sql.inTransaction(connection, TestDatabase::digests);
        });
  }

  /** Ends its sessions and drops it, which drops its replication slots too. */
  @Override
  public void close() {
    TestDatabase maintenance = server.maintenance();
    // A client that reconnected would make its slot active again, and that stops the drop.
    maintenance.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
    maintenance.execute(
        "SELECT pg_terminate_backend(active_pid, 30000) FROM pg_replication_slots WHERE database = "
            + Quote.literal(name));
    maintenance.execute("DROP DATABASE " + name + " WITH (FORCE)");
  }

  private static Map<String, String> digests(Connection connection) throws SQLException {
    record Table(TableName name, boolean partitioned) {}
    List<Table> tables =
        Sql.list(
            connection,
            USER_TABLES,
            row -> new Table(new TableName(row.getString(1), row.getString(2)), row.getBoolean(3)));
    Map<String, String> digests = new TreeMap<>();
    for (Table table : tables) {
      String relation = (table.partitioned() ? "" : "ONLY ") + Quote.table(table.name());
      digests.put(table.name().toString(), rows(connection, DIGEST.formatted(relation)).get(0));
    }
    return digests;
  }

  static List<String> rows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result = statement.executeQuery(query)) {
        int columns = result.getMetaData().getColumnCount();
        List<String> rows = new ArrayList<>();
        while (result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int column = 1; column <= columns; column++) {
            row.add(requireNonNullElse(result.getString(column), "NULL"));
          }
          rows.add(row.toString());
        }
        return rows;
      }
    }
  }

  private <T> T connected(Sql.Work<T> work) {
    try (Connection connection = connect()) {
      Sql.execute(connection, PINNED_FORMATS);
      return work.run(connection);
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
