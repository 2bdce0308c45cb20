package io.strait.node.connector.postgres.warehouse;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.sql.ChangeRecorder;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * An entry holds its row as the text of each column, by name. So neither trigger nor view depends
 * on the table's columns, and no ALTER TABLE fails or makes a later write fail.
 */
final class PostgresRecorder extends ChangeRecorder {
  /** A detached partition loses the row trigger, but would keep the one for truncates. */
  private static final String BODY =
      """
      begin
        if tg_op = 'TRUNCATE' then
          if exists (select from pg_trigger where tgrelid = tg_relid and tgname = '%3$s') then
            execute $$insert into %1$s (jrn_flag, jrn_row)
              select 'D', %2$s.hstore_to_jsonb(%2$s.hstore(t.*)) from only $$ || tg_relid::regclass || ' t';
          end if;
          return null;
        end if;
        if tg_op <> 'INSERT' then
          insert into %1$s (jrn_flag, jrn_row) values ('D', %2$s.hstore_to_jsonb(%2$s.hstore(old)));
        end if;
        if tg_op <> 'DELETE' then
          insert into %1$s (jrn_flag, jrn_row) values ('I', %2$s.hstore_to_jsonb(%2$s.hstore(new)));
        end if;
        return null;
      end""";

  /** The comment on the entries has the name that each column had at the last fit. */
  private static final String RENAMED =
      """
      select was.value, attname from jsonb_each_text(obj_description(?::regclass, 'pg_class')::jsonb) was
        join pg_attribute a on attrelid = ?::regclass and attnum = was.key::int and not attisdropped
      where not exists (select from pg_attribute where attrelid = a.attrelid and attname = was.value)""";

  PostgresRecorder(SqlDatabase database) {
    super(database);
  }

  /** Long enough to make autovacuum yield. A lock that writers would wait for gets less. */
  @Override
  public String impatience() {
    return "set lock_timeout = '2s'";
  }

  @Override
  public String snapshotLevel() {
    return "repeatable read";
  }

  /** Triggers fire in the order of their names, and another might change the row again. */
  private static String rowTrigger(JournaledTable table) {
    return "!" + table.trigger();
  }

  @Override
  public boolean records(JournaledTable table) {
    return database.call(
        open ->
            Sql.holds(
                open,
                "select bool_or(tgrelid = to_regclass(?)) and bool_and(tgenabled = 'A') from pg_trigger where tgname = ?",
                Quote.table(table.table()),
                rowTrigger(table)));
  }

  /** Whoever could add a function beside hstore's could have the trigger run it, as its owner. */
  @Override
  public Optional<String> obstacle(TableName table) {
    String query =
        """
        select format('every user may create functions in schema %s, where hstore is (REVOKE CREATE ends that)', extnamespace::regnamespace)
        from pg_extension where extname = 'hstore' and has_schema_privilege('public', extnamespace, 'create')""";
    return database.call(open -> Sql.first(open, query, row -> row.getString(1)));
  }

  @Override
  public String parts(TableName table) {
    return leaves(table) + String.join(", ", virtualColumns(table).values());
  }

  /** Their expressions, by name. A trigger sees NULL in them. */
  private Map<String, String> virtualColumns(TableName table) {
    String query =
        """
        select attname, pg_get_expr(adbin, adrelid) from pg_attribute
          join pg_attrdef on adrelid = attrelid and adnum = attnum
        where attrelid = ?::regclass and attgenerated = 'v'""";
    Map<String, String> expressions = new TreeMap<>();
    database
        .call(
            open ->
                Sql.list(
                    open,
                    query,
                    row -> Map.entry(row.getString(1), row.getString(2)),
                    Quote.table(table)))
        .forEach(each -> expressions.put(each.getKey(), each.getValue()));
    return expressions;
  }

  private List<String> leaves(TableName table) {
    return database.call(
        open ->
            Sql.list(
                open,
                """
                select oid::regclass::text from pg_class where relkind = 'r'
                  and oid in (select ?::regclass union select relid from pg_partition_tree(?::regclass)) order by 1""",
                row -> row.getString(1),
                Quote.table(table),
                Quote.table(table)));
  }

  @Override
  public boolean record(
      JournaledTable table, List<SqlColumn> columns, List<String> key, Writes writes) {
    String name = Quote.table(table.table());
    return database.transact(
        open -> {
          if (table.isIdle()) {
            createEntries(table);
            trigger(
                table,
                name,
                rowTrigger(table),
                "after insert or update or delete on %s for each row");
          }
          for (String leaf : leaves(table.table())) {
            String onTruncate = table.trigger() + "_t";
            if (!Sql.holds(
                open,
                "select true from pg_trigger where tgrelid = ?::regclass and tgname = ?",
                leaf,
                onTruncate)) {
              trigger(table, leaf, onTruncate, "before truncate on %s for each statement");
              if (!table.isIdle()) {
                recordAttached(table, leaf);
              }
            }
          }
          for (List<String> names :
              Sql.list(
                  open,
                  RENAMED,
                  row -> List.of(row.getString(1), row.getString(2)),
                  entries(table),
                  name)) {
            Sql.execute(
                open,
                "update %1$s set jrn_row = jrn_row - %2$s || jsonb_build_object(%3$s, jrn_row -> %2$s) where jrn_row ? %2$s"
                    .formatted(
                        entries(table), Quote.literal(names.get(0)), Quote.literal(names.get(1))));
          }
          String numbered =
              Sql.text(
                  open,
                  "select jsonb_object_agg(attnum, attname) from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped",
                  name);
          Sql.execute(
              open, "comment on table " + entries(table) + " is " + Quote.literal(numbered));
          return true;
        });
  }

  /**
   * The rows that a new partition brought with it fired no trigger. Its writers wait meanwhile, for
   * the lock that its new trigger took.
   */
  private void recordAttached(JournaledTable table, String leaf) {
    database.execute(
        """
        insert into %1$s (jrn_flag, jrn_row) select 'I', image from (
          select %2$s.hstore_to_jsonb(%2$s.hstore(t.*)) as image from only %3$s t
          except all select jrn_row from %1$s where jrn_window = 0 and jrn_flag = 'I') brought"""
            .formatted(entries(table), hstoreSchema(), leaf));
  }

  private String hstoreSchema() {
    return database.call(
        open ->
            Sql.text(
                open,
                "select extnamespace::regnamespace from pg_extension where extname = 'hstore'"));
  }

  /** The function runs as its owner, so that a writer needs no right on the entries. */
  private void createEntries(JournaledTable table) {
    database.execute("create extension if not exists hstore schema strait");
    database.execute(
        """
        create table if not exists %1$s (
          jrn_id bigint generated always as identity, jrn_window bigint not null default 0,
          jrn_flag char(1) not null, jrn_date timestamptz not null default statement_timestamp(),
          jrn_row jsonb not null);
        alter table %1$s replica identity full;
        create index if not exists j_%2$s_window on %1$s (jrn_window);
        create or replace function %1$s() returns trigger language plpgsql security definer
          set search_path = pg_catalog, pg_temp set datestyle = 'ISO' set intervalstyle = 'postgres'
          set extra_float_digits = 3 set row_security = off as %3$s;
        revoke all on function %1$s() from public"""
            .formatted(
                entries(table),
                table.id(),
                Quote.literal(BODY.formatted(entries(table), hstoreSchema(), rowTrigger(table)))));
  }

  /** Enabled always, since a replicat's session fires no others. */
  private void trigger(JournaledTable table, String on, String name, String event) {
    database.execute(
        """
        set local lock_timeout = '2s'; lock table %1$s in share update exclusive mode;
        set local lock_timeout = '100ms';
        create or replace trigger %2$s %3$s execute function %4$s();
        alter table %1$s enable always trigger %2$s"""
            .formatted(on, Quote.name(name), event.formatted(on), entries(table)));
  }

  @Override
  public void dropTriggers(JournaledTable table) {
    database.execute(
        "set local lock_timeout = '200ms'; drop function if exists "
            + entries(table)
            + "() cascade");
  }

  /** Grants and other views on it outlast new columns at its end, but no other change. */
  @Override
  public void replaceView(String view, String query) {
    String create = Quote.literal("create or replace view " + view + " as " + query);
    database.execute(
        "do "
            + Quote.literal(
                "begin execute %1$s; exception when invalid_table_definition then drop view %2$s; execute %1$s; end"
                    .formatted(create, view)));
  }

  @Override
  public Function<SqlColumn, String> values(TableName table, List<SqlColumn> columns) {
    Map<String, String> virtual = virtualColumns(table);
    String row =
        columns.stream()
            .map(column -> stored(column) + " as " + Quote.name(column.name()))
            .collect(Collectors.joining(", "));
    return column ->
        virtual.containsKey(column.name())
            ? "(select %s from (select %s) r)::%s"
                .formatted(virtual.get(column.name()), row, column.declared())
            : stored(column);
  }

  private static String stored(SqlColumn column) {
    return "(j.jrn_row ->> " + Quote.literal(column.name()) + ")::" + column.declared();
  }
}
