package io.strait.node.capture.postgres;

import io.strait.node.postgres.OwnSchema;
import io.strait.node.postgres.PostgresErrors;
import io.strait.node.postgres.Quote;
import io.strait.node.postgres.Session;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;

/**
 * An event trigger that gives a published table a full replica identity when it loses its key, in
 * the same transaction. Without it the application's next UPDATE of that table would fail.
 */
final class KeyGuard {
  private final Session session;
  private final String name;

  KeyGuard(Session session, String publication) {
    this.session = session;
    this.name = publication;
  }

  /** Returns false if the login may not make event triggers. */
  boolean install() {
    String function = "strait." + Quote.name(name) + "()";
    String body =
        """
        declare keyless regclass;
        begin
          for keyless in
            select c.oid from pg_publication p join pg_publication_rel r on r.prpubid = p.oid
              join pg_class c on c.oid = r.prrelid
            where p.pubname = $name and not $identity
          loop
            execute format('alter table only %s replica identity full', keyless);
          end loop;
        exception when others then
          raise warning 'Strait could not set a replica identity: %', sqlerrm;
        end"""
            .replace("$identity", SourceCatalog.HAS_IDENTITY)
            .replace("$name", Quote.literal(name));
    try {
      return Sql.inTransaction(
          session.connection(),
          open -> {
            OwnSchema.create(open);
            Sql.execute(
                open,
                "create function "
                    + function
                    + " returns event_trigger language plpgsql security definer"
                    + " set search_path = pg_catalog, pg_temp set jit = off as "
                    + Quote.literal(body));
            String trigger = "event trigger " + Quote.name(name);
            Sql.execute(
                open, "create " + trigger + " on ddl_command_end execute function " + function);
            Sql.execute(open, "alter " + trigger + " enable always");
            return true;
          });
    } catch (SQLException e) {
      if (PostgresErrors.state(e).equals("42501")) {
        return false;
      }
      throw session.fault(e);
    }
  }

  void remove() {
    session.transact(
        open -> {
          if (!Sql.holds(open, "select true from pg_event_trigger where evtname = ?", name)) {
            return false;
          }
          Sql.execute(open, "drop event trigger " + Quote.name(name));
          Sql.execute(open, "drop function strait." + Quote.name(name) + "()");
          OwnSchema.dropIfEmpty(open);
          return true;
        });
  }
}
