package io.strait.node;

import io.strait.config.InputException;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.connector.postgres.session.PostgresErrors;
import io.strait.node.connector.postgres.session.PostgresUrl;
import io.strait.node.spi.connection.Endpoint;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.journal.OracleJournal;
import io.strait.persistence.journal.PostgresJournal;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.Predicate;

/** What {@code --journal} names: a database that the nodes of a cluster share. */
final class JournalUrl {
  private interface DialectSource {
    JournalDialect get() throws SQLException;
  }

  private final DialectSource dialect;
  private final Predicate<SQLException> isTransient;
  private final Function<SQLException, String> reason;

  private JournalUrl(
      DialectSource dialect,
      Predicate<SQLException> isTransient,
      Function<SQLException, String> reason) {
    this.dialect = dialect;
    this.isTransient = isTransient;
    this.reason = reason;
  }

  static JournalUrl parse(String url) {
    Endpoint endpoint = new Endpoint(url, null, null);
    OracleVendor oracle = new OracleVendor();
    if (url.startsWith(PostgresUrl.PREFIX)) {
      PostgresUrl.parse(endpoint);
      return new JournalUrl(
          () -> new PostgresJournal(url), PostgresErrors::isTransient, PostgresErrors::reason);
    } else if (oracle.takes(url)) {
      JdbcUrl parsed = oracle.parse(endpoint);
      return new JournalUrl(
          () -> new OracleJournal(OracleVendor.dataSource(parsed)),
          oracle::isTransient,
          failure ->
              parsed.withoutSecrets(
                  String.valueOf(failure.getMessage()).lines().findFirst().orElse("")));
    }
    throw new InputException(
        "--journal takes a PostgreSQL URL, as in jdbc:postgresql://host:5432/database?user=name&password=secret,"
            + " or an Oracle URL, as in jdbc:oracle:thin:@//host:1521/service?user=name&password=secret");
  }

  /** A node that has run rides out anything; at the start, a wrong login should be said at once. */
  Journal open(boolean hasRun) {
    try {
      return Journal.open(dialect.get());
    } catch (SQLException e) {
      if (hasRun || isTransient.test(e)) {
        throw new JournalException(e);
      }
      throw new InputException(
          "the journal cannot be used: "
              + reason.apply(e)
              + "; check --journal and its login's rights");
    }
  }
}
