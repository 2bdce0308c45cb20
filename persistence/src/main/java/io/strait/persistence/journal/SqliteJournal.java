package io.strait.persistence.journal;

import io.strait.persistence.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import slick.jdbc.JdbcProfile;
import slick.jdbc.SQLiteProfile$;

/** The embedded journal of a single node, which has the file to itself. */
public final class SqliteJournal implements JournalDialect {
  private final Path file;

  public SqliteJournal(Path file) {
    this.file = file;
  }

  @Override
  public String name() {
    return "sqlite";
  }

  @Override
  public boolean shared() {
    return false;
  }

  @Override
  public DataSource dataSource(String incarnation) {
    SQLiteConfig config = new SQLiteConfig();
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    // A transaction that read first could not wait for the write lock later; it would fail.
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    config.setBusyTimeout(30_000);
    config.setJournalSizeLimit(64 << 20);
    config.setGetGeneratedKeys(false);
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    return source;
  }

  // The page size takes effect only before the first write, which the switch to WAL is.
  @Override
  public String sessionSetup(String incarnation) {
    return "pragma page_size = 16384; pragma journal_mode = wal; pragma secure_delete = off";
  }

  @Override
  public JdbcProfile slickProfile() {
    return SQLiteProfile$.MODULE$;
  }

  @Override
  public int writers() {
    return 1;
  }

  @Override
  public String now() {
    return "cast(unixepoch('subsec') * 1000 as integer)";
  }

  @Override
  public String upSince() {
    return "0";
  }

  @Override
  public JournalSyntax syntax() {
    return new CommonSyntax("");
  }

  @Override
  public void beginMigration(Connection connection) throws SQLException {
    // An immediate transaction already excludes every other writer.
    Sql.execute(connection, "create table if not exists " + JournalSchema.VERSIONS);
  }

  @Override
  public void endSessions(Connection connection, String incarnation) {
    // An earlier incarnation's sessions ended with its process.
  }

  @Override
  public void reclaim(Connection connection) {
    // Freed pages are used again at once.
  }
}
