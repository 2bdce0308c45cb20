package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.session.PostgresErrors;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** DDL on a source. It gives way and tries again, so the application never queues behind it. */
final class PoliteDdl {
  /** How long a command keeps trying. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration BETWEEN_TRIES = Duration.ofMillis(400);

  private final Session session;

  private final Duration patience;

  PoliteDdl(Session session, Duration patience) {
    this.session = session;
    this.patience = patience;
  }

  void logWholeRows(SourceCatalog.Table table) {
    String name = "only " + Quote.table(table.name());
    run(
        table.name(),
        "lock table "
            + name
            + " in share update exclusive mode; set local lock_timeout = '100ms'; alter table "
            + name
            + " replica identity full");
  }

  /** Returns false if a table stayed busy. */
  static boolean unlessBusy(Runnable ddl) {
    try {
      ddl.run();
      return true;
    } catch (Fault fault) {
      if (fault.code() != Code.SOURCE_TABLE_BUSY) {
        throw fault;
      }
      return false;
    }
  }

  void run(TableName table, String statements) {
    transact(
        table,
        open -> {
          Sql.execute(open, statements);
          return true;
        });
  }

  /**
   * The work starts with a time-out long enough to make autovacuum yield, which suits locks that
   * reads and writes do not wait for. Before it asks for a stronger one, it must shorten that.
   */
  void transact(TableName table, Sql.Work<Boolean> work) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      try {
        Sql.inTransaction(
            session.connection(),
            open -> {
              Sql.execute(open, "set local lock_timeout = '2s'");
              return work.run(open);
            });
        return;
      } catch (SQLException e) {
        String state = PostgresErrors.state(e);
        if (state.equals("42P01")) {
          throw new Fault(
              Code.SOURCE_TABLE_BUSY, "Table " + table + " was dropped or renamed just now.", "");
        } else if (!state.equals("55P03")) {
          throw session.fault(e);
        } else if (System.nanoTime() - deadline > 0) {
          throw new Fault(
              Code.SOURCE_TABLE_BUSY,
              "Table " + table + " cannot be set up for capture while a long transaction uses it.",
              "");
        }
      }
      LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
    }
  }
}
