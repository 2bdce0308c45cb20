package io.strait.node.connector.postgres.warehouse;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Triggers for each statement, which fire in a replicat's session too. They never fail the writer:
 * once a noted column has been dropped, renamed or retyped, they note the table as a whole. Nor do
 * they NOTIFY, after which a transaction cannot be prepared.
 */
final class PostgresTriggers implements Triggers {

  private static final int NOTES_BETWEEN_VACUUMS = 1000;

  /**
   * A statement's trigger fires only on the table that it names, so each relative needs its own.
   */
  private static final String FAMILY =
      """
      with recursive named (id) as (select to_regclass(name)::oid from unnest(?::text[]) name),
        below (id) as (table named union select inhrelid from pg_inherits join below on inhparent = id),
        family (id) as (table below union select inhparent from pg_inherits join family on inhrelid = id)
      """;

  /**
   * Many rows of one statement are noted as a whole, which keeps a load from being written twice.
   */
  private static final String BODY =
      """
      #variable_conflict use_column
      declare strait_rows bigint := 1;
      begin
        if tg_op = 'DELETE' then
          select count(*) into strait_rows from strait_old;
        elsif tg_op <> 'TRUNCATE' then
          select count(*) into strait_rows from strait_new;
        end if;
        if strait_rows = 0 then
          return null;
        elsif tg_op = 'TRUNCATE' or strait_rows > %d or %s then
          insert into %s (%s) values (1);
        %s
        end if;
        return null;
      end""";

  private static final String ROW_BY_ROW =
      """
      else
        if tg_op <> 'INSERT' then insert into %1$s (%2$s) select %2$s from strait_old; end if;
        if tg_op <> 'DELETE' then insert into %1$s (%2$s) select %2$s from strait_new; end if;""";

  /** NULL if one is a virtual column, which a transition table does not have. */
  private static final String COLUMNS =
      "(select string_agg(concat_ws(' ', attname, atttypid, atttypmod), ',' order by attname) from pg_attribute"
          + " where attrelid = %s and attname = any (array[%s]::name[]) having bool_and(attgenerated <> 'v'))";

  private static final Map<String, String> TRANSITIONS =
      Map.of(
          "insert", "referencing new table as strait_new",
          "update", "referencing old table as strait_old new table as strait_new",
          "delete", "referencing old table as strait_old",
          "truncate", "");

  private final Warehouse db;
  private final String prefix;

  private long deadNotes;

  PostgresTriggers(Warehouse db, String prefix) {
    this.db = db;
    this.prefix = prefix;
  }

  @Override
  public void add(Watch watch) {
    String notes = Quote.table(watch.notes());
    db.create(
        watch.notes(),
        WHOLE
            + " smallint"
            + (watch.fields().isEmpty() ? "" : ", " + db.sqlDialect().define(watch.fields())));
    // Autovacuum would hold up the ANALYZE of a pass for a second.
    db.update("alter table " + notes + " set (autovacuum_enabled = off)");
    db.update(
        "create function %s() returns trigger language plpgsql security definer set search_path = pg_catalog, pg_temp as %s"
            .formatted(notes, Quote.literal(body(watch))));
    db.update("revoke all on function " + notes + "() from public");
    db.commit();
    for (String table : ask("select id::regclass from family", List.of(watch.table()))) {
      bePolite();
      TRANSITIONS.forEach(
          (event, transitions) -> {
            String name = Quote.name("strait_" + watch.notes().name() + "_" + event);
            db.update(
                "create trigger %s after %s on %s %s for each statement execute function %s()"
                    .formatted(name, event, table, transitions, notes));
            db.update("alter table only %s enable always trigger %s".formatted(table, name));
          });
      db.commit();
    }
  }

  private String body(Watch watch) {
    String notes = Quote.table(watch.notes());
    List<String> columns = Field.names(watch.fields());
    String outdated = "true";
    if (!columns.isEmpty()) {
      String names = columns.stream().map(Quote::literal).collect(joining(", "));
      String now =
          COLUMNS.formatted(Quote.literal(Quote.table(watch.table())) + "::regclass", names);
      outdated =
          "(%s = %s) is not true"
              .formatted(
                  COLUMNS.formatted("tg_relid", names),
                  db.list("select quote_nullable(" + now + ")", row -> row.getString(1)).get(0));
    }
    return BODY.formatted(
        MOST_NOTES,
        outdated,
        notes,
        WHOLE,
        columns.isEmpty() ? "" : ROW_BY_ROW.formatted(notes, db.sqlDialect().list("", columns)));
  }

  /** Readers and writers queue behind a lock that is waited for. */
  private void bePolite() {
    db.update("set local lock_timeout = '2s'");
  }

  @Override
  public void removeAll() {
    String named =
        "select %s from %s join pg_namespace n on n.oid = %s where nspname = 'strait' and starts_with(%1$s, %s) %s";
    for (String function :
        db.list(
            named.formatted("proname", "pg_proc", "pronamespace", Quote.literal(prefix), ""),
            row -> row.getString(1))) {
      bePolite();
      db.update("drop function strait." + Quote.name(function) + "() cascade");
      db.commit();
    }
    for (String table :
        db.list(
            named.formatted(
                "relname", "pg_class", "relnamespace", Quote.literal(prefix), "and relkind = 'r'"),
            row -> row.getString(1))) {
      db.update("drop table strait." + Quote.name(table));
    }
    db.commit();
  }

  /** A new file shows a rewrite, which can change every value and fires no trigger. */
  @Override
  public String fingerprint(Collection<TableName> tables) {
    String query =
        """
        select concat_ws(' ', c.oid, relname, relfilenode,
          array(select (attname, atttypid, atttypmod, attnotnull) from pg_attribute
                where attrelid = c.oid and attnum > 0 order by attnum),
          array(select (t.oid, tgenabled) from pg_trigger t where tgrelid = c.oid and starts_with(tgname, %s) order by 1),
          array(select oid from pg_constraint where conrelid = c.oid order by 1),
          array(select indexrelid from pg_index where indrelid = c.oid and indisunique order by 1),
          array(select xmin::text from pg_rewrite where ev_class = c.oid order by 1))
        from pg_class c where c.oid = any (array(table family)) order by c.oid"""
            .formatted(Quote.literal("strait_" + prefix));
    return String.join("\n", ask(query, tables));
  }

  private List<String> ask(String query, Collection<TableName> tables) {
    Object[] names = tables.stream().map(Quote::table).toArray();
    return db.call(
        open ->
            Sql.list(
                open, FAMILY + query, row -> row.getString(1), open.createArrayOf("text", names)));
  }

  /**
   * The locks come before the snapshot, in which a table that is truncated later would be empty.
   */
  @Override
  public void begin(List<Watch> watches) {
    db.update(
        "set transaction isolation level repeatable read"
            + watches.stream()
                .map(
                    watch -> "; lock table " + Quote.table(watch.table()) + " in access share mode")
                .collect(joining()));
  }

  @Override
  public void tidy(List<Watch> watches, long deleted) {
    deadNotes += deleted;
    if (deadNotes >= NOTES_BETWEEN_VACUUMS) {
      deadNotes = 0;
      String tables =
          watches.stream().map(watch -> Quote.table(watch.notes())).collect(joining(", "));
      db.outsideTransaction(() -> db.update("vacuum " + tables));
    }
  }
}
