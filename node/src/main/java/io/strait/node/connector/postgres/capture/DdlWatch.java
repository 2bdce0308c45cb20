package io.strait.node.connector.postgres.capture;

import com.google.gson.Gson;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.node.connector.postgres.session.PostgresErrors;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.OwnSchema;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The event triggers of a capture, which {@code watch.sql} defines. In the application's own
 * transaction they capture a new table, give one that loses its key a full replica identity, and
 * write what has changed into a ledger. The ledger is a published table and no log message, since
 * any login can send a message.
 */
final class DdlWatch {
  static final String SCHEMA = "strait";

  /** Of {@code watch.sql}, kept as the comment of its last function. Release 0.1.0 wrote none. */
  private static final int VERSION = 4;

  /** Release 0.1.0 made {@code base} too. */
  private static final List<String> HELPER_FUNCTIONS =
      List.of(
          "guard", "live", "full", "get", "forget", "lineage", "wants", "has", "whole", "base",
          "facts", "family", "stored", "tell", "users", "held", "stale", "protect", "kin");

  /**
   * A pattern of the selection, as regular expressions. {@code like} is a cheap first test of the
   * name.
   */
  private record Wanted(boolean includes, String schema, String name, String like) {}

  private static final String COPY_PATTERNS =
      """
      do $$ begin
        execute format('comment on table $ledger is %L', (select told from $ledger where kind = 'wanted'));
      end $$;
      """;

  private final Session session;
  private final String name;
  private final String ledger;

  /** A capture's name needs no quotes. */
  DdlWatch(Session session, String capture) {
    this.session = session;
    this.name = capture;
    ledger = SCHEMA + "." + capture;
  }

  /** Returns false if the login may not make event triggers. */
  boolean install() {
    return session.transact(
        open -> {
          if (!Sql.holds(open, "select current_setting('is_superuser')::boolean")
              && !mayMakeTriggers(open)) {
            return false;
          }
          OwnSchema.create(open);
          Sql.execute(open, script("ledger.sql"));
          defineFunctions(open);
          Sql.execute(open, script("access.sql") + script("triggers.sql"));
          return true;
        });
  }

  /** Replaces what an earlier release installed. The descriptions stay. */
  void upgrade(PoliteDdl ddl) {
    if (session.call(this::isOutdated)) {
      session.transact(
          open -> {
            OwnSchema.create(open);
            if (isOutdated(open)) {
              defineFunctions(open);
            }
            return true;
          });
    }
    String secured = "select relrowsecurity from pg_class where oid = to_regclass(?)";
    if (session.call(open -> Sql.holds(open, secured, ledger))) {
      // A running backup holds the ledger, and capture does not depend on this step.
      String statements =
          "lock table "
              + ledger
              + " in share update exclusive mode; set local lock_timeout = '100ms';\n"
              + script("access.sql");
      PoliteDdl.unlessBusy(() -> ddl.run(new TableName(SCHEMA, name), statements));
    }
  }

  private boolean isOutdated(Connection open) throws SQLException {
    return Sql.holds(
        open,
        "select coalesce(substring(obj_description(evtfoid, 'pg_proc') from '\\d{1,9}$')::int, 1) < ?"
            + " from pg_event_trigger where evtname = ?",
        VERSION,
        name);
  }

  private void defineFunctions(Connection open) throws SQLException {
    Sql.execute(
        open,
        "set local check_function_bodies = off;\n"
            + script("watch.sql").replace("$instance_then", Quote.literal(session.instance()))
            + COPY_PATTERNS.replace("$ledger", ledger)
            + "comment on function %s() is 'Strait, version %s'".formatted(ledger, VERSION));
  }

  /** Hosted servers give that right to a role of their own. */
  private boolean mayMakeTriggers(Connection open) throws SQLException {
    Savepoint before = open.setSavepoint();
    try {
      Sql.execute(
          open, "create event trigger " + name + " on sql_drop execute function pg_catalog.now()");
      return true;
    } catch (SQLException e) {
      return !PostgresErrors.state(e).equals("42501");
    } finally {
      open.rollback(before);
    }
  }

  private String script(String file) {
    return CaptureScripts.read(file)
        .replace("$facts", CaptureScripts.facts("$ledger_wants(c.oid)", true))
        .replace("$ledger", ledger)
        .replace("$publication", name)
        .replace("$name", Quote.literal(name));
  }

  boolean isInstalled() {
    return session.call(
        open -> Sql.holds(open, "select true from pg_event_trigger where evtname = ?", name));
  }

  /** Some managed services do not fire a trigger of their customer's for their own roles' DDL. */
  boolean mayBeSkipped() {
    return session.call(
        open ->
            Sql.holds(
                open,
                "select not rolsuper from pg_event_trigger join pg_roles r on r.oid = evtowner"
                    + " where evtname = ?",
                name));
  }

  /** An expression that changes whenever table {@code c} is described. */
  String descriptionVersion() {
    return "(select l.xmin::text::int8 from "
        + ledger
        + " l where kind = 'table' and l.id = c.oid)";
  }

  /** Has {@link #catchUp} describe a change for which no trigger fired. */
  void describeLater(Connection open, long table, boolean rewritten) throws SQLException {
    Sql.update(
        open,
        "insert into "
            + ledger
            + " (kind, id, turn, told) select kind, ?::int8::oid, txid_current(), '-1'"
            + " from unnest(?::text[]) kind on conflict do nothing",
        table,
        rewritten ? new String[] {"late", "rewrite"} : new String[] {"late"});
  }

  /** Statements that set which new tables to capture, and note how the captured ones stand. */
  String following(Selection selection) {
    List<Wanted> patterns = new ArrayList<>();
    selection.included().forEach(each -> patterns.add(wanted(true, each)));
    selection.excluded().forEach(each -> patterns.add(wanted(false, each)));
    return """
        delete from $ledger where kind = 'wanted';
        delete from $ledger where kind = 'table' and not $ledger_has(id) and not $ledger_wants(id);
        insert into $ledger (kind, id, told) values ('wanted', 0, $patterns);
        $copy
        select $ledger_tell(oid, true) from pg_class c
        where relkind in ('r', 'p') and oid >= 16384 and oid <> '$ledger'::regclass
          and not exists (select from $ledger where kind = 'table' and id = c.oid)"""
        .replace("$copy", COPY_PATTERNS)
        .replace("$ledger", ledger)
        .replace("$patterns", Quote.literal(new Gson().toJson(patterns)));
  }

  /** The statements that note how a table stands as it joins by other means, and announce it. */
  String joining(long table, String announcement) {
    return ("select $_tell(#::oid, true); insert into $ (kind, id, told) values ('joined', #, "
            + Quote.literal(announcement)
            + "); delete from $ where kind = 'joined'")
        .replace("$", ledger)
        .replace("#", Long.toString(table));
  }

  /**
   * Describes what could not be in its own statement. An added column's first value may be gone.
   * Returns false if a lock was in the way.
   */
  boolean catchUp() {
    try {
      Sql.execute(
          session.connection(),
          """
          do $$ declare subject oid; begin
            for subject in
              with late as (delete from $ledger where kind = 'late' returning id)
              select id from (table late union select id from $ledger
                              where kind = 'table' and parent in (table late)) family
              order by jsonb_array_length($ledger_lineage(id)) nulls first, id
            loop
              insert into $ledger (kind, id, told) values ('rewrite', subject, 1) on conflict do nothing;
              perform $ledger_tell(subject, false);
            end loop;
            delete from $ledger where kind = 'stored' and turn < (
              select restart_lsn - '0/0' from pg_replication_slots where slot_name = $name);
          end $$"""
              .replace("$name", Quote.literal(name))
              .replace("$ledger", ledger));
      return true;
    } catch (SQLException e) {
      // A lock that is held now is asked for again at the next turn.
      if (!PostgresErrors.state(e).equals("55P03")) {
        throw session.fault(e);
      }
      return false;
    }
  }

  /** The generated columns that a table had as a transaction began, if they have changed since. */
  Optional<Set<String>> generatedBefore(long table, Entry.Begin transaction) {
    String query =
        "select array(select jsonb_array_elements_text(told::jsonb)) from "
            + ledger
            + " where kind = 'stored' and id = ?::int8::oid and (turn >= ? or parent = ?::int8::oid)"
            + " order by turn limit 1";
    return session.call(
        open ->
            open.getMetaData().getDatabaseMajorVersion() < 18 || !isInstalled()
                ? Optional.empty()
                : Sql.first(
                    open,
                    query,
                    row -> Set.of((String[]) row.getArray(1).getArray()),
                    table,
                    transaction.csn(),
                    transaction.transactionId()));
  }

  /** Whether the table was let go because it was detached. */
  boolean hasLeft(long table) {
    return isInstalled()
        && session.call(
            open ->
                Sql.holds(
                    open,
                    "select true from " + ledger + " where kind = 'left' and id = ?::int8::oid",
                    table));
  }

  void remove() {
    if (!isInstalled()) {
      return;
    }
    // The triggers go first and by themselves, so that no statement waits for the ledger's lock.
    session.execute(
        "drop event trigger if exists $_start, $_drop, $_rewrite; alter event trigger $ disable"
            .replace("$", name));
    session.transact(
        open -> {
          Sql.execute(
              open,
              "drop event trigger %s; drop table if exists %s; drop function if exists %s%s"
                  .formatted(
                      name,
                      ledger,
                      ledger,
                      HELPER_FUNCTIONS.stream()
                          .map(helper -> ", " + ledger + "_" + helper)
                          .collect(Collectors.joining())));
          OwnSchema.dropIfEmpty(open);
          return true;
        });
  }

  private static Wanted wanted(boolean includes, TablePattern pattern) {
    return new Wanted(
        includes,
        regex(pattern.schema()),
        regex(pattern.table()),
        pattern.table().text().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "%"));
  }

  /** Both cases are spelt out, since the server folds only ASCII in names. */
  private static String regex(NamePattern pattern) {
    StringBuilder regex = new StringBuilder("^");
    for (int c : pattern.text().codePoints().toArray()) {
      if (!pattern.quoted() && (c == '*' || c == '?')) {
        regex.append(c == '*' ? ".*" : ".");
      } else if (!pattern.quoted() && Character.isLetter(c)) {
        regex
            .append('[')
            .appendCodePoint(Character.toLowerCase(c))
            .appendCodePoint(Character.toUpperCase(c))
            .append(']');
      } else {
        regex.append(c < 128 && !Character.isLetterOrDigit(c) ? "\\" : "").appendCodePoint(c);
      }
    }
    return regex.append('$').toString();
  }
}
