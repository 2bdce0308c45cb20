package io.strait.node.connector.postgres.apply;

import io.strait.config.rules.ApplySettings;
import io.strait.node.replication.apply.Layout;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetContract;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class PostgresTargetIT extends TargetContract {
  private final TestDatabase database = TestPostgres.shared().newDatabase();
  private final Connection reader = database.connect();

  @BeforeEach
  void createTables() throws SQLException {
    Sql.execute(reader, "create schema " + SCHEMA);
    for (Layout table : Layout.values()) {
      Sql.execute(
          reader,
          "create table %s (id text %s, seat text %s, note text, large text)"
              .formatted(
                  table.table(),
                  table.keyedOnTarget() ? "primary key" : "",
                  table == Layout.TWO_KEYS ? "unique" : ""));
    }
  }

  @AfterEach
  void dropDatabase() {
    Sql.closeQuietly(reader);
    database.close();
  }

  @Override
  protected TargetSessions connect(Owner owner) {
    return connect(database.url(), owner);
  }

  @Override
  protected TargetDatabase openDatabase() {
    return new PostgresTargetDatabase(
        new Access(new Endpoint(database.url(), null, null), owner(0), new Scope()));
  }

  /** A claim ends only the sessions of its own login. */
  @Override
  protected TargetSessions connectUnrecognised(Owner owner) {
    String login = database.name() + "_other";
    database.execute("create role " + login + " login superuser password 'other'");
    return connect(database.url(login, "other"), owner);
  }

  @Override
  protected List<String> rows(Layout table) {
    try {
      return Sql.list(
          reader,
          "select array_to_string(array[id, seat, note, large], '|', 'NULL') from " + table.table(),
          row -> row.getString(1));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static TargetSessions connect(String url, Owner owner) {
    Endpoint endpoint = new Endpoint(url, null, null);
    return Connectors.of(endpoint)
        .openTarget(new Access(endpoint, owner, new Scope()), ApplySettings.DEFAULT);
  }
}
