package io.strait.persistence.sql;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * The schema {@code strait}, where Strait keeps its own things in a PostgreSQL source, target or
 * journal.
 */
public final class OwnSchema {
  private static final long LOCK = 0x5354524149540001L;

  /** Within a transaction, which from here on is the only one of Strait's to change the schema. */
  public static void create(Connection open) throws SQLException {
    lock(open);
    // IF NOT EXISTS would ask for the right to create a schema even when it is there.
    if (!Sql.holds(open, "select true from pg_namespace where nspname = 'strait'")) {
      Sql.execute(open, "create schema strait");
    }
  }

  public static void dropIfEmpty(Connection open) throws SQLException {
    lock(open);
    if (!Sql.holds(
        open,
        "select true from pg_depend where refclassid = 'pg_namespace'::regclass"
            + " and refobjid = 'strait'::regnamespace")) {
      Sql.execute(open, "drop schema strait");
    }
  }

  private static void lock(Connection open) throws SQLException {
    Sql.execute(open, "select pg_advisory_xact_lock(" + LOCK + ")");
  }

  private OwnSchema() {}
}
