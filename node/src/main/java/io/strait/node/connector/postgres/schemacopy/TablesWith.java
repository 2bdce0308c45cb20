package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.capture.PostgresInquiry;
import io.strait.node.spi.capture.Disclosure;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The source's tables that have a trait. */
public record TablesWith(Trait trait) implements PostgresInquiry<List<TableName>> {
  public enum Trait {
    ROW_SECURITY("relrowsecurity"),
    NO_LOG("relkind = 'r' and relpersistence = 'u'");

    private final String condition;

    Trait(String condition) {
      this.condition = condition;
    }
  }

  @Override
  public List<TableName> read(Connection source) throws SQLException {
    return Sql.list(
        source,
        "select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace where "
            + trait.condition,
        Catalog::name);
  }

  @Override
  public List<TableName> narrow(List<TableName> tables, Disclosure disclosure) {
    return tables.stream().filter(disclosure.tables()::contains).toList();
  }
}
