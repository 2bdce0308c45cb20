package io.strait.persistence.journal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.strait.persistence.sql.Sql;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import javax.sql.DataSource;
import org.apache.pekko.actor.setup.Setup;

/**
 * The journal database as one incarnation of a node sees it. Pekko's plugin and Strait's own tables
 * share its pool; it reaches the plugin as a {@link Setup} of the actor system.
 */
public final class Journal extends Setup implements AutoCloseable {
  private static final int READERS = 6;

  private final JournalDialect dialect;
  private final String incarnation;
  private final DataSource unpooled;
  private final HikariDataSource pool;
  private volatile TextSeal texts = TextSeal.NONE;

  /** Creates or migrates the schema. */
  public static Journal open(JournalDialect dialect) throws SQLException {
    String incarnation = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    DataSource unpooled = dialect.dataSource(incarnation);
    try (Connection connection = connect(unpooled, dialect.sessionSetup(incarnation))) {
      JournalSchema.migrate(connection, dialect);
    }
    return new Journal(dialect, incarnation, unpooled);
  }

  private Journal(JournalDialect dialect, String incarnation, DataSource unpooled) {
    this.dialect = dialect;
    this.incarnation = incarnation;
    this.unpooled = unpooled;
    HikariConfig config = new HikariConfig();
    config.setPoolName("journal");
    config.setDataSource(unpooled);
    config.setConnectionInitSql(dialect.shared() ? dialect.sessionSetup(incarnation) : null);
    config.setMaximumPoolSize(dialect.writers() + READERS);
    config.setMinimumIdle(2);
    config.setConnectionTimeout(3_000);
    config.setValidationTimeout(2_000);
    config.setInitializationFailTimeout(-1);
    pool = new HikariDataSource(config);
  }

  public JournalDialect dialect() {
    return dialect;
  }

  /** The key comes from the journal, so it is given after the journal has been opened. */
  public void sealTextsWith(TextSeal seal) {
    texts = seal;
  }

  public TextSeal texts() {
    return texts;
  }

  public JournalSyntax syntax() {
    return dialect.syntax();
  }

  /** Names this run of this node; a node that rejoins has a new one. */
  public String incarnation() {
    return incarnation;
  }

  public <T> T call(Sql.Work<T> work) {
    try (Connection connection = pool.getConnection()) {
      return work.run(connection);
    } catch (SQLException e) {
      throw new JournalException(e);
    }
  }

  public <T> T transact(Sql.Work<T> work) {
    return call(connection -> Sql.inTransaction(connection, work));
  }

  /** A connection for work that must not wait for the pool, or keep it waiting. */
  public Connection connectApart() throws SQLException {
    return connect(unpooled, dialect.sessionSetup(incarnation));
  }

  /** Removes every trace of a persistent actor that will not run again. */
  public void forget(String persistenceId) {
    transact(
        connection ->
            Sql.update(connection, "delete from snapshot where persistence_id = ?", persistenceId)
                + Sql.update(
                    connection,
                    "delete from event_journal where persistence_id = ?",
                    persistenceId));
  }

  DataSource pool() {
    return pool;
  }

  private static Connection connect(DataSource source, String setup) throws SQLException {
    Connection connection = source.getConnection();
    try {
      JournalSchema.runWhole(connection, setup);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
