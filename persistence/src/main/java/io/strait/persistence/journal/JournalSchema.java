package io.strait.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.strait.persistence.format.FormatException;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Creates the journal's tables and brings them up to date, however many nodes start at once.
 * Migration N is the resource {@code <dialect>/N.sql}, and is never edited once it has been
 * released.
 */
final class JournalSchema {
  static final int VERSION = 2;
  static final String VERSIONS =
      "journal_version (version integer primary key, oldest_reader integer not null)";

  static void migrate(Connection connection, JournalDialect dialect) throws SQLException {
    Sql.inTransaction(
        connection,
        open -> {
          dialect.beginMigration(open);

          // A migration that older releases can live with keeps their number here.
          if (Sql.number(open, "select max(oldest_reader) from journal_version") > VERSION) {
            throw FormatException.newerThanThisRelease("the journal");
          }
          long current = Sql.number(open, "select max(version) from journal_version");
          for (long next = current + 1; next <= VERSION; next++) {
            dialect.runScript(open, migration(dialect, next));
          }
          return current;
        });
  }

  /** Unlike {@code execute}, this runs every statement of a script on SQLite too. */
  static void runWhole(Connection connection, String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    }
  }

  private static String migration(JournalDialect dialect, long version) {
    String name = dialect.name() + "/" + version + ".sql";
    try (InputStream script = requireNonNull(JournalSchema.class.getResourceAsStream(name))) {
      return new String(script.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JournalSchema() {}
}
