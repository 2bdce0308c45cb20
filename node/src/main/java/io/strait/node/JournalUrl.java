package io.strait.node;

import io.strait.config.InputException;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.JournalDatabase;
import io.strait.node.spi.connection.Endpoint;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import java.sql.SQLException;

/** What {@code --journal} names: a database that the nodes of a cluster share. */
record JournalUrl(JournalDatabase database) {
  static JournalUrl parse(String url) {
    Endpoint endpoint = new Endpoint(url, null, null);
    return Connectors.find(endpoint)
        .flatMap(connector -> connector.journalDatabase(endpoint))
        .map(JournalUrl::new)
        .orElseThrow(
            () ->
                new InputException(
                    "--journal takes a PostgreSQL URL, as in jdbc:postgresql://host:5432/database?user=name&password=secret,"
                        + " or an Oracle URL, as in jdbc:oracle:thin:@//host:1521/service?user=name&password=secret"));
  }

  /** A node that has run rides out anything; at the start, a wrong login should be said at once. */
  Journal open(boolean hasRun) {
    try {
      return Journal.open(database.opener().open());
    } catch (SQLException e) {
      if (hasRun || database.isTransient().test(e)) {
        throw new JournalException(e);
      }
      throw new InputException(
          "the journal database cannot be used: "
              + database.reason().apply(e)
              + "; check --journal and its login's rights");
    }
  }
}
