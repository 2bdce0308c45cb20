package io.strait.node.connector.postgres.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.support.fault.Finding;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/**
 * Someone who checks a database as a new user without rights, and pastes the fixes as its admin.
 */
final class Operator implements AutoCloseable {
  final TestDatabase database;

  /** The user's name, which needs its quotes. */
  final String user;

  private final String url;

  Operator(TestPostgres server) {
    database = server.newDatabase();
    String name = "O'dd \"user\" " + database.name();
    user = Quote.name(name);
    url = database.url(name, "secret");
    database.execute(
        "CREATE ROLE "
            + user
            + " LOGIN PASSWORD 'secret'; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
  }

  /** Runs SQL as the admin, with {@code :user} standing for the user. */
  void execute(String sql) {
    database.execute(sql.replace(":user", user));
  }

  List<Finding> check(Sql.Work<List<Finding>> checks) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return checks.run(connection);
    }
  }

  /** Runs the fix of the one finding with these words, sees it go, and returns it. */
  Finding fix(Sql.Work<List<Finding>> checks, String words) throws SQLException {
    List<Finding> matching = check(checks).stream().filter(f -> f.what().contains(words)).toList();
    assertThat(matching).as("findings about %s", words).hasSize(1);
    database.execute(matching.get(0).fix());
    assertThat(check(checks)).noneMatch(finding -> finding.what().contains(words));
    return matching.get(0);
  }

  /** Runs SQL as the user, to show that the fixes were enough. */
  void executeAsUser(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      Sql.execute(connection, sql);
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
