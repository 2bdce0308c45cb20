package io.strait.node.capture.postgres;

import static java.util.stream.Collectors.joining;

import io.strait.node.capture.Joining;
import io.strait.node.capture.Selection;
import io.strait.node.capture.postgres.SourceCatalog.Table;
import io.strait.node.postgres.PostgresErrors;
import io.strait.node.postgres.Quote;
import io.strait.node.postgres.Session;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.problem.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a capture reads: listed leaf tables, each with a replica identity before it is
 * listed, since the application's own UPDATE would otherwise fail. Its comment is the fingerprint
 * of the selection that it was last aligned with.
 */
final class Publication {
  /** Log messages under the capture's name: this, the table's id, a blank, and why it joined. */
  static final String JOINED = "joined ";

  static final String BARRIER = "barrier";

  private static final int TABLES_PER_STATEMENT = 200;

  private final Session session;
  private final SourceCatalog catalog;
  private final PoliteDdl ddl;
  private final DdlWatch watch;
  private final String name;

  Publication(Session session, SourceCatalog catalog, String name, Duration patience) {
    this.session = session;
    this.catalog = catalog;
    this.ddl = new PoliteDdl(session, patience);
    this.watch = new DdlWatch(session, name);
    this.name = name;
  }

  void create(@Nullable Selection selection, Consumer<String> notes) {
    // From version 18 on, an identity with an unpublished generated column fails updates.
    boolean hasOption = session.call(open -> open.getMetaData().getDatabaseMajorVersion()) >= 18;
    session.execute(
        "create publication "
            + Quote.name(name)
            + (hasOption ? " with (publish_generated_columns = stored)" : ""));
    boolean watched = watch.install();
    if (!watched) {
      notes.accept(
          "Without a superuser's rights no event trigger describes schema changes, so DDL is not followed: a changed column stops the replicat at its table's next row, and a detached or dropped partition,"
              + " an index, a default and an ALTER COLUMN ... USING go unseen. Before you drop the key of a captured table, set its REPLICA IDENTITY to FULL, or its updates will fail.");
    }

    List<Table> tables = catalog.tables(name);
    if (selection == null) {
      List<Table> owned = tables.stream().filter(t -> t.logged() && t.owned()).toList();
      add(owned.stream().filter(Table::hasIdentity).toList());
      if (watched) {
        session.execute(watch.following(new Selection(List.of(), List.of())));
      }
      List<TableName> keyless =
          owned.stream().filter(t -> !t.hasIdentity()).map(Table::name).toList();
      if (!keyless.isEmpty()) {
        notes.accept(
            "For lack of a key, capture of "
                + Words.some(keyless, "table")
                + " can begin only at START. To have it begin at ADD EXTRACT, give ADD TRANDATA or store the parameters first.");
      }
    } else {
      List<Table> selected = capturable(tables, selection, notes);
      selected.stream().filter(table -> !table.hasIdentity()).forEach(ddl::logWholeRows);
      add(selected);
      recordAlignment(selection, watched);
    }
  }

  void drop() {
    watch.remove();
    session.execute("drop publication if exists " + Quote.name(name));
  }

  boolean align(Selection selection, Consumer<String> notes) {
    boolean selectionChanged = !selection.fingerprint().equals(alignedWith());
    boolean watched = watch.isInstalled();
    if (watched) {
      watch.catchUp();
    }
    List<Table> tables = catalog.tables(name);
    if (selectionChanged) {
      // Only now: at other times a table that no longer matches was renamed, and must be noticed.
      for (Table table : tables) {
        if (table.published() && !table.isIn(selection)) {
          ddl.run(
              table.name(), "alter publication " + Quote.name(name) + " drop table " + only(table));
        }
      }
    }
    boolean complete = true;
    for (Table table : capturable(tables, selection, notes)) {
      try {
        if (!table.hasIdentity()) {
          ddl.logWholeRows(table);
        }
        if (!table.published()) {
          join(table, selectionChanged, watched);
          notes.accept("Table " + table.name() + " is captured from now on.");
        }
      } catch (Fault fault) {
        // A table that appeared by itself is loaded when it joins, so it can wait its turn.
        if (selectionChanged || fault.code() != Code.SOURCE_TABLE_BUSY) {
          throw fault;
        }
        complete = false;
      }
    }
    if (selectionChanged) {
      recordAlignment(selection, watched);
    }
    return complete;
  }

  private static List<Table> capturable(
      List<Table> tables, Selection selection, Consumer<String> notes) {
    List<Table> selected = tables.stream().filter(table -> table.isIn(selection)).toList();
    for (Table table : selected) {
      if (!table.logged()) {
        notes.accept(
            "Table "
                + table.name()
                + " is unlogged, so the log has none of its changes. It will be captured after"
                + " ALTER TABLE "
                + table.name()
                + " SET LOGGED.");
      } else if (!table.owned() && !table.published()) {
        throw new Fault(
            Code.SOURCE_TABLE_REFUSED,
            "Table " + table.name() + " cannot be captured, since the login does not own it.",
            "Grant the login its owner's role, or leave it out with TABLEEXCLUDE; then START the"
                + " extract.");
      }
    }
    return selected.stream().filter(Table::logged).toList();
  }

  private void add(List<Table> tables) {
    for (int from = 0; from < tables.size(); from += TABLES_PER_STATEMENT) {
      List<Table> some = tables.subList(from, Math.min(tables.size(), from + TABLES_PER_STATEMENT));
      ddl.run(some.get(0).name(), addStatement(some));
    }
  }

  /** The announcement commits with the change, so that it is in the log exactly where it holds. */
  private void join(Table table, boolean byOperator, boolean watched) {
    ddl.transact(
        table.name(),
        open -> {
          Sql.execute(open, "lock table " + only(table) + " in share update exclusive mode");
          // A command and the extract may both be aligning.
          if (catalog.table(table.id(), name).filter(now -> !now.published()).isEmpty()) {
            return false;
          }
          String reason =
              byOperator
                  ? Joining.BY_OPERATOR
                  : isSurelyEmpty(open, table) ? Joining.EMPTY : Joining.WITH_ROWS;
          Sql.execute(open, addStatement(List.of(table)));
          String announcement = JOINED + table.id() + " " + reason;
          if (watched) {
            Sql.execute(open, watch.joining(table.id(), announcement));
          } else {
            emit(open, name, announcement);
          }

          return true;
        });
  }

  // The lock proves that no writer is under way, and keeps new ones out until the commit.
  private static boolean isSurelyEmpty(Connection open, Table table) throws SQLException {
    Savepoint before = open.setSavepoint();
    try {
      Sql.execute(open, "lock table " + only(table) + " in share mode nowait");
      if (!Sql.holds(open, "select true from " + only(table) + " limit 1")) {
        return true;
      }
    } catch (SQLException e) {
      if (!Set.of("55P03", "42501").contains(PostgresErrors.state(e))) {
        throw e;
      }
    }
    open.rollback(before);
    return false;
  }

  /** Writes a message into the log, to arrive with its transaction, and returns its place. */
  static long emit(Connection open, String capture, String message) throws SQLException {
    return Sql.number(
        open, "select pg_logical_emit_message(true, ?::text, ?::text) - '0/0'", capture, message);
  }

  private String alignedWith() {
    String query =
        "select coalesce(obj_description(oid, 'pg_publication'), '') from pg_publication"
            + " where pubname = ?";
    return session
        .call(open -> Sql.first(open, query, row -> row.getString(1), name))
        .orElseThrow(() -> Slot.lost("The publication " + name + " is gone from the source."));
  }

  private void recordAlignment(Selection selection, boolean watched) {
    session.execute(
        (watched ? watch.following(selection) + "; " : "")
            + "comment on publication "
            + Quote.name(name)
            + " is "
            + Quote.literal(selection.fingerprint()));
  }

  private String addStatement(List<Table> tables) {
    return "alter publication "
        + Quote.name(name)
        + " add table "
        + tables.stream().map(Publication::only).collect(joining(", "));
  }

  private static String only(Table table) {
    return "only " + Quote.table(table.name());
  }
}
