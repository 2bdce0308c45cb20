package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PostgresCatalog.Attribute;
import io.strait.node.connector.postgres.session.PostgresCatalog.Index;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A table of the target, as its catalog describes it.
 *
 * @param version changes whenever a column does; see {@link #VERSION_OF}
 * @param keys its unique keys that hold after every row, the primary key first
 */
record TargetTable(
    TableName name,
    boolean partitioned,
    long version,
    List<Attribute> attributes,
    List<Index> keys,
    Reactions reactions) {

  /**
   * Sums to the versions of the tables named in a text array: of their columns and their triggers.
   */
  static final String VERSION_OF =
      """
      (select (select coalesce(sum(xmin::text::int8), 0) from pg_attribute where attrelid = any (ids))
            + (select coalesce(sum(xmin::text::int8), 0) from pg_trigger where tgrelid = any (ids) and not tgisinternal)
       from (select array(select to_regclass(name)::oid from unnest(?::text[]) name) offset 0) named (ids))::int8""";

  /**
   * What runs on the target when rows change.
   *
   * @param evenOnReplica a trigger or rule that its owner has enabled for replicas too
   * @param changesRows names a trigger, rule or cascade that would do the source's work again
   * @param deferrable whether a constraint on it, or referring to it, can wait for the commit
   */
  record Reactions(
      boolean evenOnReplica,
      @Nullable String changesRows,
      boolean hasForeignKeys,
      boolean referenced,
      boolean deferrable) {}

  private static final String TREE =
      "with tree as (select ?::regclass::oid as oid union select relid from pg_partition_tree(?::regclass))";

  static TargetTable read(Connection open, TableName name) throws SQLException {
    String id = Quote.table(name);
    // Read first: if the table changes after this, the next commit will see that.
    long version = Sql.number(open, "select " + VERSION_OF, (Object) new String[] {id});
    boolean partitioned = isPartitioned(open, name);

    return new TargetTable(
        name,
        partitioned,
        version,
        PostgresCatalog.attributes(open, name),
        PostgresCatalog.indexes(open, name).stream().filter(Index::isKey).toList(),
        reactions(open, id));
  }

  static boolean isPartitioned(Connection open, TableName name) throws SQLException {
    return Sql.holds(
        open, "select relkind = 'p' from pg_class where oid = ?::regclass", Quote.table(name));
  }

  Table shape() {
    return PostgresCatalog.withKeys(name, attributes, keys);
  }

  /** The table in UPDATE, DELETE and the like: without heirs, but with partitions. */
  String only() {
    return (partitioned ? "" : "only ") + Quote.table(name);
  }

  /** By its exact name, or else the only one that differs in letter case. */
  Optional<Attribute> attribute(String column, Predicate<String> takenExactly) {
    List<Attribute> alike =
        attributes.stream().filter(a -> SubstituteNames.match(a.name(), column)).toList();
    return alike.stream()
        .filter(a -> a.name().equals(column) || (alike.size() == 1 && !takenExactly.test(a.name())))
        .findFirst();
  }

  private static Reactions reactions(Connection open, String id) throws SQLException {
    String query =
        TREE
            + """
            , related as (
                  select * from pg_constraint where oid = any (array(
                    select objid from pg_depend where refclassid = 'pg_class'::regclass
                      and refobjid = any (array(table tree)) and classid = 'pg_constraint'::regclass))),
                reaction (what, enabled) as (
              select 'trigger ' || quote_ident(tgname), tgenabled from pg_trigger
              where tgrelid = any (array(table tree)) and not tgisinternal and tgname !~ '^!?strait_[jm]_'
              union all
              select 'rule ' || quote_ident(rulename), ev_enabled from pg_rewrite
              where ev_class = any (array(table tree))
              union all
              select 'cascading foreign key ' || quote_ident(conname), 'O' from related
              where confrelid in (table tree)
                and (confdeltype not in ('a', 'r') or confupdtype not in ('a', 'r')))
            select exists (select from reaction where enabled in ('A', 'R')),
                   (select min(what) from reaction where enabled = 'O'),
                   exists (select from related where contype = 'f' and conrelid in (table tree)),
                   exists (select from related where confrelid in (table tree)),
                   exists (select from related where condeferrable
                           and (conrelid in (table tree) or confrelid in (table tree)))""";
    return Sql.first(
            open,
            query,
            row ->
                new Reactions(
                    row.getBoolean(1),
                    row.getString(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5)),
            id,
            id)
        .orElseThrow();
  }
}
