package io.strait.persistence.journal;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import slick.jdbc.JdbcProfile;

/** What differs between the databases that can hold the journal. */
public interface JournalDialect {
  /** The folder of this database's migrations. */
  String name();

  /** Whether several nodes can use it. */
  boolean shared();

  /** Unpooled connections, whose sessions belong to this incarnation of a node. */
  DataSource dataSource(String incarnation);

  /** Run on each new connection. */
  String sessionSetup();

  JdbcProfile slickProfile();

  /** How many journal writes can be under way at once. */
  int writers();

  /** An expression for the database's clock, in milliseconds since 1970. */
  String now();

  /** An expression for when the server last started, on the same clock. */
  String upSince();

  /** What makes a query lock its rows. */
  String forUpdate();

  /** Within a transaction: keeps other nodes from migrating, and makes room for the tables. */
  void beginMigration(Connection connection) throws SQLException;

  /** Ends the sessions of an incarnation, which may be frozen inside a write. */
  void endSessions(Connection connection, String incarnation) throws SQLException;

  /** Lets the space of purged events be used again. */
  void reclaim(Connection connection) throws SQLException;
}
