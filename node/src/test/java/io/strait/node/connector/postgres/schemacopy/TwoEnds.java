package io.strait.node.connector.postgres.schemacopy;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.postgres.capture.PostgresSourceDatabase;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** A source and a target database, and the calls that a load makes around {@link SchemaCopy}. */
final class TwoEnds implements AfterEachCallback {
  private static final String TABLES =
      """
      SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind::text ~ ? AND n.nspname !~ '^(pg_|information_schema$)'
      """;

  final TestDatabase source = TestPostgres.shared().newDatabase();
  final TestDatabase target = TestPostgres.shared().newDatabase();

  /** Every table of the source, under its own name. */
  Map<TableName, TableName> everyTable() throws SQLException {
    Map<TableName, TableName> tables = new HashMap<>();
    tables(source, "r|p").forEach(table -> tables.put(table, table));
    return tables;
  }

  static Map<TableName, TableName> only(String... names) {
    Map<TableName, TableName> tables = new HashMap<>();
    Stream.of(names).map(TwoEnds::table).forEach(table -> tables.put(table, table));
    return tables;
  }

  static TableName table(String name) {
    return new TableName("public", name);
  }

  /** Creates every missing table, loads it and runs what follows the load. */
  SchemaCopy.Result replicate() throws SQLException, IOException {
    return replicate(everyTable(), true);
  }

  SchemaCopy.Result replicate(Map<TableName, TableName> tables, boolean withExpressions)
      throws SQLException, IOException {
    SchemaCopy.Result result = create(target.url(), tables, withExpressions);
    try (Connection from = open(source.url());
        Connection to = open(target.url())) {
      List<TableName> leaves = tables(target, "r");
      for (Map.Entry<TableName, TableName> table : tables.entrySet()) {
        if (result.created().contains(table.getValue()) && leaves.contains(table.getValue())) {
          copyRows(from, table.getKey(), to, table.getValue());
          finish(to, result, table.getValue());
        }
      }
      for (TableName table : result.created()) {
        if (!leaves.contains(table)) {
          finish(to, result, table);
        }
      }
    }
    return result;
  }

  SchemaCopy.Result create(
      String targetUrl, Map<TableName, TableName> tables, boolean withExpressions)
      throws SQLException {
    try (SourceView from = openSource();
        Connection to = open(targetUrl)) {
      return Sql.inTransaction(to, t -> SchemaCopy.create(from, t, tables, withExpressions));
    }
  }

  void assertSameSchemaAndRows() {
    assertThat(dump(target)).containsExactlyElementsOf(dump(source));
    assertThat(target.digests()).isEqualTo(source.digests());
  }

  static List<String> dump(TestDatabase database) {
    return TestPostgres.shared()
        .run("pg_dump", "--schema-only", database.name())
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("--") && !line.startsWith("\\"))
        .toList();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    source.close();
    target.close();
  }

  private static void finish(Connection target, SchemaCopy.Result result, TableName table)
      throws SQLException {
    for (String statement : result.afterLoad().get(table)) {
      Sql.execute(target, statement);
    }
  }

  private static void copyRows(Connection from, TableName source, Connection to, TableName target)
      throws SQLException, IOException {
    ByteArrayOutputStream rows = new ByteArrayOutputStream();
    copier(from).copyOut("COPY " + Quote.table(source) + " TO STDOUT", rows);
    copier(to)
        .copyIn(
            "COPY " + Quote.table(target) + " FROM STDIN",
            new ByteArrayInputStream(rows.toByteArray()));
  }

  private static CopyManager copier(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  private static List<TableName> tables(TestDatabase database, String kinds) throws SQLException {
    try (Connection connection = database.connect()) {
      return Sql.list(connection, TABLES, Catalog::name, kinds);
    }
  }

  private static Connection open(String url) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    Sql.execute(connection, "SET search_path = pg_catalog");
    return connection;
  }

  SourceView openSource() {
    return new PostgresSourceDatabase(
        new Access(new Endpoint(source.url(), null, null), Owner.admin("test"), new Scope()), null);
  }
}
