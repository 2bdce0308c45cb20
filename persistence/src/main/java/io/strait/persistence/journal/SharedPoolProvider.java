package io.strait.persistence.journal;

import com.typesafe.config.Config;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.persistence.jdbc.db.SlickDatabase;
import org.apache.pekko.persistence.jdbc.db.SlickDatabaseProvider;
import scala.Option;
import slick.jdbc.JdbcBackend;
import slick.jdbc.JdbcBackend$;
import slick.jdbc.JdbcProfile;
import slick.util.AsyncExecutor;

/** Lends the {@link Journal}'s pool to Pekko's JDBC plugin, so no password is in any setting. */
public final class SharedPoolProvider implements SlickDatabaseProvider, SlickDatabase {
  private final JdbcBackend.JdbcDatabaseDef database;
  private final JdbcProfile profile;

  public SharedPoolProvider(ActorSystem system) {
    Journal journal = system.settings().setup().get(Journal.class).orElseThrow();
    int writers = journal.dialect().writers();
    profile = journal.dialect().slickProfile();
    database =
        JdbcBackend$.MODULE$
            .Database()
            .forDataSource(
                journal.pool(),
                Option.apply(writers),
                AsyncExecutor.apply("journal", writers, writers, 10_000, writers),
                false);
    system.registerOnTermination((Runnable) database::close);
  }

  @Override
  public SlickDatabase database(Config unused) {
    return this;
  }

  @Override
  public JdbcBackend.JdbcDatabaseDef database() {
    return database;
  }

  @Override
  public JdbcProfile profile() {
    return profile;
  }

  @Override
  public boolean allowShutdown() {
    return false;
  }
}
