package io.strait.persistence.journal;

import com.typesafe.config.Config;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import slick.jdbc.JdbcProfile;

/** What differs between the databases that can hold the journal. */
public interface JournalDialect {
  /** What an incarnation's sessions are called in the server. */
  static String label(String incarnation) {
    return "strait journal " + incarnation;
  }

  /** The folder of this database's migrations. */
  String name();

  /** Whether several nodes can use it. */
  boolean shared();

  /** Unpooled connections, whose sessions belong to this incarnation of a node. */
  DataSource dataSource(String incarnation);

  /** Run on each new connection. */
  String sessionSetup(String incarnation);

  JdbcProfile slickProfile();

  /** The settings of an actor system, as Pekko's plugin needs them for this database. */
  default Config adapt(Config pekko) {
    return pekko;
  }

  /** How many journal writes can be under way at once. */
  int writers();

  /** An expression for the database's clock, in milliseconds since 1970. */
  String now();

  /** An expression for when the server last started, on the same clock. */
  String upSince();

  JournalSyntax syntax();

  /**
   * Within a transaction: makes it safe beside other nodes, and creates the table of versions if it
   * is missing.
   */
  void beginMigration(Connection connection) throws SQLException;

  default void runScript(Connection connection, String script) throws SQLException {
    JournalSchema.runWhole(connection, script);
  }

  /** Ends the sessions of an incarnation, which may be frozen inside a write. */
  void endSessions(Connection connection, String incarnation) throws SQLException;

  /** Lets the space of purged events be used again. */
  void reclaim(Connection connection) throws SQLException;
}
