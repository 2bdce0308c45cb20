package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.node.connector.postgres.session.TypeCatalog.BaseType;
import io.strait.node.spi.apply.TargetShape;
import io.strait.node.spi.value.BinaryType;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    List<Key> keys,
    Reactions reactions) {

  /** Sums to the versions of the tables named in a text array. */
  static final String VERSION_OF =
      "(select coalesce(sum(xmin::text::int8), 0)::int8 from pg_attribute"
          + " where attrelid = any (array(select to_regclass(name)::oid from unnest(?::text[]) name)))";

  /**
   * A column.
   *
   * @param declaredType as it was declared, a domain or with its modifier
   * @param sizedType the base type with its modifier
   */
  record Attribute(
      String name,
      BaseType type,
      String declaredType,
      String sizedType,
      boolean notNull,
      boolean generated,
      boolean alwaysIdentity,
      boolean defaulted) {}

  /** The equality operator of each column, by which its index can be used. */
  record Key(Map<String, String> operatorByColumn) {}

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

  static TargetTable read(Connection open, TableName name, TypeCatalog types) throws SQLException {
    String id = Quote.table(name);
    // Read first: if the table changes after this, the next commit will see that.
    long version = Sql.number(open, "select " + VERSION_OF, (Object) new String[] {id});
    boolean partitioned = isPartitioned(open, name);

    return new TargetTable(
        name,
        partitioned,
        version,
        attributes(open, id, types),
        keys(open, id),
        reactions(open, id));
  }

  static boolean isPartitioned(Connection open, TableName name) throws SQLException {
    return Sql.holds(
        open, "select relkind = 'p' from pg_class where oid = ?::regclass", Quote.table(name));
  }

  TargetShape shape() {
    Set<String> notNull =
        attributes.stream().filter(Attribute::notNull).map(Attribute::name).collect(toSet());
    return new TargetShape(
        attributes.stream()
            .map(
                a ->
                    new Column(
                        a.name(),
                        PostgresTypes.shared(a.type()),
                        a.type().id(),
                        a.type().modifier(),
                        a.type().name(),
                        false,
                        a.generated()))
            .toList(),
        keys.stream()
            .map(key -> List.copyOf(key.operatorByColumn().keySet()))
            .filter(notNull::containsAll)
            .findFirst()
            .orElse(List.of()),
        attributes.stream().filter(Attribute::defaulted).map(Attribute::name).collect(toSet()));
  }

  /** The table in UPDATE, DELETE and the like: without heirs, but with partitions. */
  String only() {
    return (partitioned ? "" : "only ") + Quote.table(name);
  }

  /** By its exact name, or else the only one that differs in letter case. */
  Optional<Attribute> attribute(String column, Predicate<String> takenExactly) {
    List<Attribute> alike =
        attributes.stream().filter(a -> a.name().equalsIgnoreCase(column)).toList();
    return alike.stream()
        .filter(a -> a.name().equals(column) || (alike.size() == 1 && !takenExactly.test(a.name())))
        .findFirst();
  }

  private static List<Attribute> attributes(Connection open, String id, TypeCatalog types)
      throws SQLException {
    return Sql.list(
        open,
        """
        select attname, atttypid::int4, atttypmod, format_type(atttypid, atttypmod), attnotnull,
               attgenerated <> '', attidentity = 'a', atthasdef or attidentity <> '' or (select typdefault is not null from pg_type where oid = atttypid)
        from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped
        order by attnum""",
        row -> {
          BaseType type = types.resolve(open, row.getInt(2), row.getInt(3));
          boolean isDomain = type.id() != row.getInt(2) && type.id() != BinaryType.ANYENUM.id();
          String sized =
              type.modifier() == -1
                  ? type.name()
                  : isDomain
                      ? TypeCatalog.sizedName(open, type.id(), type.modifier())
                      : row.getString(4);
          return new Attribute(
              row.getString(1),
              type,
              row.getString(4),
              sized,
              row.getBoolean(5),
              row.getBoolean(6),
              row.getBoolean(7),
              row.getBoolean(8));
        },
        id);
  }

  private static List<Key> keys(Connection open, String id) throws SQLException {
    return Sql.list(
        open,
        """
        select array_agg(a.attname::text),
               array_agg(format('operator(%s.%s)', o.oprnamespace::regnamespace, o.oprname))
        from pg_index i
          cross join generate_series(0, i.indnkeyatts - 1) place
          join pg_attribute a on a.attrelid = i.indrelid and a.attnum = i.indkey[place]
          join pg_opclass c on c.oid = i.indclass[place]
          join pg_amop m on m.amopfamily = c.opcfamily
                        and m.amoplefttype = c.opcintype and m.amoprighttype = c.opcintype
          join pg_operator o on o.oid = m.amopopr
        where i.indrelid = ?::regclass and i.indisunique and i.indimmediate and i.indisvalid
          and i.indpred is null and i.indexprs is null
          -- A key WITHOUT OVERLAPS is a GiST index, whose strategy 3 is the overlap of ranges.
          and case when i.indisexclusion then o.oprname = '=' else m.amopstrategy = 3 end
        group by i.indexrelid, i.indisprimary
        order by i.indisprimary desc, i.indexrelid""",
        row -> {
          String[] columns = (String[]) row.getArray(1).getArray();
          String[] operators = (String[]) row.getArray(2).getArray();
          Map<String, String> key = new HashMap<>();
          for (int i = 0; i < columns.length; i++) {
            key.put(columns[i], operators[i]);
          }
          return new Key(key);
        },
        id);
  }

  private static Reactions reactions(Connection open, String id) throws SQLException {
    String query =
        TREE
            + """
            , reaction (what, enabled) as (
              select 'trigger ' || quote_ident(tgname), tgenabled from pg_trigger
              where tgrelid in (table tree) and not tgisinternal and tgname !~ '^!?strait_[jm]_'
              union all
              select 'rule ' || quote_ident(rulename), ev_enabled from pg_rewrite
              where ev_class in (table tree)
              union all
              select 'cascading foreign key ' || quote_ident(conname), 'O' from pg_constraint
              where confrelid in (table tree)
                and (confdeltype not in ('a', 'r') or confupdtype not in ('a', 'r')))
            select exists (select from reaction where enabled in ('A', 'R')),
                   (select min(what) from reaction where enabled = 'O'),
                   exists (select from pg_constraint where contype = 'f' and conrelid in (table tree)),
                   exists (select from pg_constraint where confrelid in (table tree)),
                   exists (select from pg_constraint where condeferrable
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
