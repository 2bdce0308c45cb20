package io.strait.node.connector.postgres.capture;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.capture.SourceCatalog.Table;
import io.strait.node.connector.postgres.session.CatalogSql;
import io.strait.node.connector.postgres.session.PostgresErrors;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.capture.JoinReason;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a capture reads: listed leaf tables, each with a replica identity before it is
 * listed, since the application's own UPDATE would otherwise fail. A table that can have none is
 * taken out, and stops the extract until that is fixed.
 */
final class Publication {
  /** Log messages under the capture's name: this, the table's id, a blank, and why it joined. */
  static final String JOINED = "joined ";

  static final String BARRIER = "barrier";

  private static final int TABLES_PER_STATEMENT = 200;
  private static final Selection NO_TABLES = new Selection(List.of(), List.of());

  private final Session session;
  private final SourceCatalog catalog;
  private final PoliteDdl ddl;
  private final DdlWatch watch;
  private final CatalogPoll poll;
  private final String name;

  Publication(
      Session session, SourceCatalog catalog, CatalogPoll poll, String name, Duration patience) {
    this.poll = poll;
    this.session = session;
    this.catalog = catalog;
    this.ddl = new PoliteDdl(session, patience);
    this.watch = new DdlWatch(session, name);
    this.name = name;
  }

  void create(@Nullable Selection selection, Consumer<String> notes) {
    session.execute("create publication " + Quote.name(name));
    publishGeneratedColumns();
    boolean watched = watch.install();
    if (!watched) {
      notes.accept(
          "The login may make no event triggers, so schema changes are read from the catalog. Before you drop the key of a captured table,"
              + " set its REPLICA IDENTITY to FULL, or its updates fail until the extract has noticed.");
    }

    List<Table> tables = catalog.tables(name);
    if (selection == null) {
      List<Table> owned = tables.stream().filter(t -> t.logged() && t.owned()).toList();
      add(owned.stream().filter(Table::hasIdentity).toList());
      if (watched) {
        session.execute(watch.following(NO_TABLES));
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
    if (watched) {
      poll(NO_TABLES, true);
    } else {
      session.transact(
          open -> {
            poll.begin(open);
            return true;
          });
    }
  }

  void drop() {
    watch.remove();
    session.execute("drop publication if exists " + Quote.name(name));
  }

  /** Its number, which tells it from one that was made again. Fails unless it logs every change. */
  long id() {
    String query =
        "select oid::int8, pubinsert and pubupdate and pubdelete and pubtruncate"
            + " from pg_publication where pubname = ?";
    Map.Entry<Long, Boolean> found;
    synchronized (catalog) { // as in align, which shares the session with the stream
      found =
          session
              .call(
                  open ->
                      Sql.first(
                          open, query, row -> Map.entry(row.getLong(1), row.getBoolean(2)), name))
              .orElseThrow(() -> gone(name));
    }
    if (!found.getValue()) {
      throw Slot.lost("The publication " + name + " was altered to leave out some changes.");
    }
    return found.getKey();
  }

  /** From version 18 on, the server only warns of the changes that it skips while there is none. */
  void checkIs(long id) {
    if (id() != id) {
      throw Slot.lost("The publication " + name + " was dropped and made again.");
    }
  }

  static Fault gone(String name) {
    return Slot.lost("The publication " + name + " is gone from the source.");
  }

  boolean align(Selection selection, Consumer<String> notes) {
    // First, since whatever stops the extract must not leave the application's updates failing.
    boolean complete = protectUpdates();
    PublicationComment comment = session.call(open -> PublicationComment.read(open, name));
    boolean selectionChanged = !selection.fingerprint().equals(comment.fingerprint());
    boolean watched = watch.isInstalled();
    if (watched) {
      watch.upgrade(ddl);
    }
    complete &= describeChanges(selection);
    List<Table> tables = catalog.tables(name);
    if (selectionChanged) {
      Selection earlier = comment.selection();
      for (Table table : tables) {
        // A table that matches neither selection was renamed, and must stay to be noticed.
        boolean released =
            earlier == null
                || earlier.selects(table.lineage())
                || selection.excludes(table.lineage());
        if (table.published() && !table.isIn(selection) && released) {
          unpublish(table);
        }
      }
    }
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
    if (selectionChanged || comment.selection() == null) {
      recordAlignment(selection, watched && selectionChanged);
    }
    return complete;
  }

  /** Fixes what makes the server refuse updates of published tables. False if one was busy. */
  private boolean protectUpdates() {
    publishGeneratedColumns();
    boolean complete = true;
    for (Table table : catalog.withoutIdentity(name)) {
      boolean stays = table.owned() && !table.hasVirtualColumn();
      complete &=
          PoliteDdl.unlessBusy(stays ? () -> ddl.logWholeRows(table) : () -> unpublish(table));
    }
    return complete;
  }

  /** Also after an upgrade of the server, since older versions have no such option. */
  private void publishGeneratedColumns() {
    String lacks =
        "select " + CatalogSql.LACKS_GENERATED_COLUMNS + " from pg_publication p where pubname = ?";
    if (session.call(open -> Sql.holds(open, lacks, name))) {
      session.execute(
          "alter publication " + Quote.name(name) + " set (publish_generated_columns = stored)");
    }
  }

  private void unpublish(Table table) {
    ddl.transact(
        table.name(),
        open -> {
          // A command and the extract may both be aligning.
          PublicationComment.lock(open, name);
          if (asItIs(table).filter(Table::published).isPresent()) {
            Sql.execute(
                open, "alter publication " + Quote.name(name) + " drop table " + only(table));
          }
          return true;
        });
  }

  /**
   * Has every change so far described before whatever follows in the log. False if a lock was in
   * the way.
   */
  boolean describeChanges(Selection selection) {
    boolean watched = watch.isInstalled();
    boolean polled = PoliteDdl.unlessBusy(() -> poll(selection, watched));
    // The second poll notes the descriptions just made, so that none is taken for that of a later
    // change.
    return polled
        && (!watched || (watch.catchUp() && PoliteDdl.unlessBusy(() -> poll(selection, true))));
  }

  private void poll(Selection selection, boolean watched) {
    if (!watched || watch.mayBeSkipped()) {
      ddl.transact(
          new TableName(DdlWatch.SCHEMA, name),
          open -> {
            poll.run(open, selection, watched ? watch : null);
            return true;
          });
    }
  }

  private static List<Table> capturable(
      List<Table> tables, Selection selection, Consumer<String> notes) {
    List<Table> selected = tables.stream().filter(table -> table.isIn(selection)).toList();
    for (Table table : selected) {
      if (!table.logged()) {
        notes.accept(
            "Table "
                + table.name()
                + " is unlogged, so the log has none of its changes. CUTOVER copies it to another PostgreSQL. It will be captured after"
                + " ALTER TABLE "
                + table.name()
                + " SET LOGGED.");
      } else {
        Uncapturable.of(table)
            .ifPresent(
                why -> {
                  throw why.fault();
                });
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
          // Before any other lock, as in a poll.
          PublicationComment.lock(open, name);
          Sql.execute(open, "lock table " + only(table) + " in share update exclusive mode");
          // A command and the extract may both be aligning.
          if (asItIs(table).filter(now -> !now.published()).isEmpty()) {
            return false;
          }
          String reason =
              byOperator
                  ? JoinReason.BY_OPERATOR
                  : isSurelyEmpty(open, table) ? JoinReason.EMPTY : JoinReason.WITH_ROWS;
          Sql.execute(open, addStatement(List.of(table)));
          String announcement = JOINED + table.id() + " " + reason;
          if (watched) {
            Sql.execute(open, watch.joining(table.id(), announcement));
          } else {
            poll.announce(open, Set.of(table.id()));
            emit(open, name, announcement);
          }

          return true;
        });
  }

  /** Statements name a table, so it must still be the one that has the name. */
  private Optional<Table> asItIs(Table table) {
    Optional<Table> now = catalog.table(table.id(), name);
    if (now.filter(
            found ->
                !found.name().equals(table.name()) || !(found.published() || found.hasIdentity()))
        .isPresent()) {
      throw new Fault(
          Code.SOURCE_TABLE_BUSY,
          "Table " + table.name() + " was renamed or altered just now.",
          "");
    }
    return now;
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

  private void recordAlignment(Selection selection, boolean tellTriggers) {
    session.transact(
        open -> {
          PublicationComment.lock(open, name);
          if (tellTriggers) {
            Sql.execute(open, watch.following(selection));
          }
          PublicationComment.of(selection).write(open, name);
          return true;
        });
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
