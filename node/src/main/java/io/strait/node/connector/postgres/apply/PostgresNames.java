package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Looks tables up in a target's catalog. Views and the like are not tables. */
final class PostgresNames implements TargetNames {
  private static final String TABLES =
      "select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace"
          + " where relkind in ('r', 'p') and ";

  private final JdbcSession session;

  PostgresNames(JdbcSession session) {
    this.session = session;
  }

  @Override
  public boolean exists(TableName table) {
    // A name that is too long would be cut by the cast, so it is compared as text too.
    return tables("nspname = ?::name and relname = ?::name", table.schema(), table.name())
        .contains(table);
  }

  @Override
  public List<TableName> spelledLike(TableName table) {
    return tables(
        "lower(nspname collate \"default\") = lower(?) and lower(relname collate \"default\") = lower(?)",
        table.schema(),
        table.name());
  }

  @Override
  public List<String> schemasSpelledLike(String schema) {
    String query =
        "select nspname from pg_namespace where lower(nspname collate \"default\") = lower(?)";
    return session.call(open -> Sql.list(open, query, row -> row.getString(1), schema));
  }

  @Override
  public String fitted(String name) {
    return SubstituteNames.of(name);
  }

  @Override
  public String folded(String name) {
    return Quote.folded(name);
  }

  @Override
  public Optional<TableName> partitionOf(TableName parent, String name) {
    return tables(
            "c.oid in (select relid from pg_partition_tree(?::regclass) where level > 0) and relname = ?::name",
            Quote.table(parent),
            name)
        .stream()
        .findFirst();
  }

  private List<TableName> tables(String condition, Object... parameters) {
    return session.call(
        open ->
            Sql.list(
                open,
                TABLES + condition,
                row -> new TableName(row.getString(1), row.getString(2)),
                parameters));
  }
}
