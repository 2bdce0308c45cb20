package io.strait.node.connector.postgres.apply;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.postgres.session.PostgresErrors;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session that writes rows. A transaction begins with the first write, so reading the catalog
 * leaves none open.
 */
final class TargetSession implements AutoCloseable {
  /** Whatever the statistics say, and they are often missing, a key is looked up in its index. */
  private static final String BY_KEY =
      "set enable_seqscan = off; set enable_hashjoin = off; set enable_mergejoin = off;"
          + " set plan_cache_mode = force_generic_plan";

  private static final String BY_IMAGE =
      "set local enable_seqscan = on; set local enable_hashjoin = on; set local enable_mergejoin = on;"
          + " set local plan_cache_mode = force_custom_plan";

  private final Session session;
  private final String instance;
  private final boolean firesTriggers;
  private final boolean asReplica;

  /** Begins each transaction, so that an extract of this database can tell who made it. */
  private final String tagging;

  private final CopyIn copy;

  private final Map<TableName, TargetTable> written = new HashMap<>();
  private @Nullable Boolean plansByKey = true;
  private boolean constraintsDeferred;
  private boolean altered;

  TargetSession(Access access, ApplySettings settings) {
    firesTriggers = settings.firesTriggers();
    session = Session.open(access);
    try {
      instance = session.instance();
      asReplica = !firesTriggers && session.call(TargetSession::becomeReplica);
      tagging =
          settings.tag() != null || session.call(TargetSession::mayTag)
              ? "select pg_logical_emit_message(true, 'strait.tag'::text, "
                  + Quote.literal(settings.tagOrDefault())
                  + "::text)"
              : "";
      session.execute(BY_KEY + "; set work_mem = '32MB'; set maintenance_work_mem = '256MB'");
    } catch (Fault fault) {
      session.close();
      throw fault;
    }
    copy = new CopyIn(session.connection());
  }

  /** The source's triggers and cascades have run already, so the target's must not. */
  private static boolean becomeReplica(Connection open) throws SQLException {
    try {
      Sql.execute(open, "set session_replication_role = replica");
      return true;
    } catch (SQLException e) {
      if (PostgresErrors.state(e).equals("42501")) {
        return false;
      }
      throw e;
    }
  }

  private static boolean mayTag(Connection open) throws SQLException {
    return Sql.holds(
        open,
        "select bool_and(has_function_privilege(oid, 'execute')) from pg_proc where proname = 'pg_logical_emit_message'");
  }

  Session session() {
    return session;
  }

  CopyIn copy() {
    return copy;
  }

  boolean isReplica() {
    return asReplica;
  }

  TableWriter open(TableDefinition source, TableName name, @Nullable TableDefinition earlier) {
    if (source.instance().equals(instance) && source.lineage().contains(name)) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED,
          "Table " + name + " would be fed from itself, for ever.",
          "Give the replicat another connection or another TARGET, then START it.");
    }
    TargetTable table = read(name);
    TargetTable.Reactions reactions = table.reactions();
    if (!asReplica && !firesTriggers && reactions.changesRows() != null) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED,
          "The "
              + reactions.changesRows()
              + " on "
              + name
              + " would do again what the source has done.",
          "Run GRANT SET ON PARAMETER session_replication_role TO the replicat's login, or disable it;"
              + " then START the replicat.");
    }
    boolean needsOrder =
        reactions.evenOnReplica()
            || (!asReplica
                && (reactions.changesRows() != null
                    || reactions.hasForeignKeys()
                    || reactions.referenced()));
    TableDefinition before = earlier == null ? null : LocalTypes.of(earlier, table);
    return new PostgresTableWriter(
        this,
        session.call(open -> TablePlan.of(open, LocalTypes.of(source, table), table, before)),
        needsOrder);
  }

  TargetTable read(TableName name) {
    return session.call(open -> TargetTable.read(open, name));
  }

  Table describe(TableName name) {
    return read(name).shape();
  }

  /** Runs a statement that was compiled for this table. */
  <T> T write(TargetTable table, boolean byKey, Sql.Work<T> work) {
    // The oldest version counts: it is the one that may be out of date.
    written.putIfAbsent(table.name(), table);
    return write(
        open -> {
          if (plansByKey == null || plansByKey != byKey) {
            Sql.execute(open, byKey ? BY_KEY.replace("set ", "set local ") : BY_IMAGE);
            plansByKey = byKey;
          }
          if (!constraintsDeferred && defersChecks(table)) {
            Sql.execute(open, "set constraints all deferred");
            constraintsDeferred = true;
          }
          return work.run(open);
        });
  }

  /** One statement of the source's can be many here, so what it checked at its end must wait. */
  boolean defersChecks(TargetTable table) {
    return !asReplica && table.reactions().deferrable();
  }

  void deferChecksOf(TargetTable table) {
    if (defersChecks(table) && !constraintsDeferred) {
      execute("set constraints all deferred");
      constraintsDeferred = true;
    }
  }

  <T> T write(Sql.Work<T> work) {
    try {
      if (session.connection().getAutoCommit()) {
        session.connection().setAutoCommit(false);
        if (!tagging.isEmpty()) {
          Sql.execute(session.connection(), tagging);
        }
      }
      return work.run(session.connection());
    } catch (SQLException e) {
      String state = PostgresErrors.state(e);
      if (PostgresErrors.isTransient(e)) {
        throw session.fault(e);
      }
      throw new Rejection(
          state.equals("23505")
              ? Code.TARGET_ROW_EXISTS
              : state.startsWith("22") ? Code.VALUE_DOES_NOT_FIT : Code.TARGET_REJECTED_ROW,
          0,
          state,
          PostgresErrors.reason(e));
    }
  }

  void execute(String statements) {
    write(
        open -> {
          Sql.execute(open, statements);
          return true;
        });
  }

  /** Runs DDL, all of it or none. What was compiled for any table is void afterwards. */
  void alter(List<String> statements) {
    if (!written.isEmpty()) {
      checkWritersStillFit(
          session.call(
              open ->
                  Sql.number(open, "select " + TargetTable.VERSION_OF, (Object) writtenNames())));
      written.clear();
    }
    altered = true;
    try {
      // A table with checks waiting cannot be altered. The planner is needed to validate
      // constraints.
      execute(
          "savepoint ddl; "
              + (constraintsDeferred ? "set constraints all immediate; " : "")
              + BY_IMAGE
              + "; "
              + String.join("; ", statements)
              + "; release ddl");
      constraintsDeferred = false;
      plansByKey = false;
    } catch (Rejection rejection) {
      execute("rollback to ddl; release ddl");
      throw rejection;
    }
  }

  /** Settings made since the mark are undone with it. */
  void undoTo(String savepoint) {
    execute("rollback to " + savepoint);
    plansByKey = null;
    constraintsDeferred = false;
  }

  /** The names, and the sum of the versions, of the tables written since the last commit. */
  String[] writtenNames() {
    return written.keySet().stream().map(Quote::table).toArray(String[]::new);
  }

  long writtenVersions() {
    return written.values().stream().mapToLong(TargetTable::version).sum();
  }

  void checkWritersStillFit(long versions) {
    if (versions != writtenVersions()) {
      throw new Fault(Code.PLAN_OUTDATED, "A target table has been altered.", "");
    }
  }

  void commit() {
    write(
        open -> {
          open.commit();
          open.setAutoCommit(true);
          return true;
        });
    written.clear();
    altered = false;
    plansByKey = true;
    constraintsDeferred = false;
  }

  void rollback() {
    if (altered) {
      // Their versions were read from what is now undone.
      written.clear();
      altered = false;
    }
    session.call(
        open -> {
          if (!open.getAutoCommit()) {
            open.rollback();
            open.setAutoCommit(true);
          }
          return true;
        });
    plansByKey = true;
    constraintsDeferred = false;
  }

  @Override
  public void close() {
    session.close();
  }
}
