package io.strait.node.journal;

import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.connection.Endpoint;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.OracleJournal;
import io.strait.persistence.sql.Sql;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * The server of STRAIT_TEST_ORACLE_URL, whose login must be a DBA of a database that is only for
 * tests.
 */
final class RealOracle {
  private static final String VARIABLE = "STRAIT_TEST_ORACLE_URL";

  @Retention(RetentionPolicy.RUNTIME)
  @EnabledIfEnvironmentVariable(
      named = VARIABLE,
      matches = ".+",
      disabledReason = VARIABLE + " is not set")
  @interface Needed {}

  /** Drops every table and procedure of a journal in the login's schema. */
  static JournalDialect emptyJournal() {
    try {
      DataSource source =
          OracleVendor.dataSource(
              new OracleVendor().parse(new Endpoint(System.getenv(VARIABLE), null, null)));
      try (Connection open = source.getConnection()) {
        String query =
            "select lower(object_name) from user_objects where object_type in ('TABLE', 'PROCEDURE')";
        for (String name : Sql.list(open, query, row -> row.getString(1))) {
          if (name.equals("require_membership")) {
            Sql.execute(open, "drop procedure " + name);
          } else if (name.equals("journal_version")
              || JournalSchemaTest.tablesOf("oracle").containsKey(name)) {
            Sql.execute(open, "drop table " + name + " purge");
          }
        }
      }
      return new OracleJournal(source);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private RealOracle() {}
}
