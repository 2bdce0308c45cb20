package io.strait.node.connector.jdbc.warehouse;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.spi.sql.ChangeJournalRegistry;
import io.strait.node.spi.sql.ChangeRecorder;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A database whose catalog a replicat's dialect knows. */
public abstract class JdbcDatabase extends SqlDatabase {
  private record KeyPart(String index, boolean primary, boolean unique, @Nullable String column) {}

  protected final JdbcSession session;
  private final Dialect dialect;

  protected JdbcDatabase(JdbcSession session, Dialect dialect) {
    this.session = session;
    this.dialect = dialect;
  }

  /** Whether the driver calls a schema a catalog. */
  protected boolean schemasAreCatalogs() {
    return false;
  }

  @Override
  public String engine() {
    return session.vendor().engine();
  }

  /**
   * For a replicat that has altered a table, whose triggers may name a column that is gone. If
   * changes were missed, the change journal's next command says so.
   */
  public void refitChangeJournals(TableName table) {
    if (triggers(table).stream().anyMatch(trigger -> trigger.startsWith(JournaledTable.TRIGGERS))) {
      ChangeJournalRegistry registry = new ChangeJournalRegistry(this);
      ChangeRecorder recorder = changeRecorder();
      for (JournaledTable watched :
          registry.exists() ? registry.tables() : List.<JournaledTable>of()) {
        if (watched.table().equals(table) && recorder.records(watched)) {
          recorder.fit(watched, registry, ChangeRecorder.Writes.NONE);
        }
      }
    }
  }

  @Override
  public Connection connection() {
    return session.connection();
  }

  @Override
  public Fault fault(SQLException failure) {
    return session.fault(failure);
  }

  @Override
  public void endSessionsThrough(long epoch) {
    session.endSessionsThrough(epoch);
  }

  @Override
  public String quote(String identifier) {
    return session.vendor().quote(identifier);
  }

  @Override
  public boolean exists(TableName table) {
    return !about(table, dialect.queries().table(), row -> true).isEmpty();
  }

  @Override
  public List<SqlColumn> columns(TableName table) {
    return about(
        table,
        dialect.queries().columns(),
        row -> {
          String collation = row.getString(8);
          return new SqlColumn(
              row.getString(1),
              row.getString(2).toLowerCase(Locale.ROOT),
              row.getString(3) + (collation == null ? "" : " collate " + collation));
        });
  }

  @Override
  public List<String> key(TableName table) {
    List<String> notNull =
        about(
            table, dialect.queries().columns(), row -> row.getInt(9) == 1 ? row.getString(1) : "");
    return about(
            table,
            dialect.queries().indexes(),
            row ->
                new KeyPart(
                    row.getString(1), row.getInt(2) == 1, row.getInt(3) == 1, row.getString(5)))
        .stream()
        .collect(Collectors.groupingBy(KeyPart::index, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(
            parts ->
                parts.stream().allMatch(part -> part.unique() && notNull.contains(part.column())))
        .min(Comparator.comparing(parts -> !parts.get(0).primary()))
        .map(parts -> parts.stream().map(part -> requireNonNull(part.column())).toList())
        .orElse(List.of());
  }

  /** The names of the table's enabled triggers. */
  public List<String> triggers(TableName table) {
    return about(table, dialect.queries().triggers(), row -> row.getString(1));
  }

  @Override
  protected OwnTableDialect ownTables() {
    return dialect.ownTables();
  }

  @Override
  protected String stored(String name) {
    return dialect.ddl().stored(name);
  }

  @Override
  protected void createOwnSchema() {}

  @Override
  protected List<TableName> tables(boolean partitions) {
    boolean byCatalog = schemasAreCatalogs();
    return call(
        open -> {
          List<TableName> tables = new ArrayList<>();
          try (ResultSet row =
              open.getMetaData()
                  .getTables(
                      byCatalog ? null : open.getCatalog(), null, "%", new String[] {"TABLE"})) {
            while (row.next()) {
              tables.add(new TableName(row.getString(byCatalog ? 1 : 2), row.getString(3)));
            }
          }
          return tables;
        });
  }

  private <T> List<T> about(TableName table, String query, Sql.RowMapper<T> mapper) {
    return session.lookUp(query, mapper, table.schema(), table.name());
  }

  @Override
  public void close() {
    session.close();
  }
}
