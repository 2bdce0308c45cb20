package io.strait.node.connector.postgres.session;

import io.strait.node.connector.postgres.session.TypeCatalog.BaseType;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Index.Role;
import io.strait.node.spi.table.Table.Reference;
import io.strait.node.spi.value.BinaryType;
import io.strait.persistence.change.Alteration.AddIndex;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table from PostgreSQL's catalog. A source's table is described by what all its rows
 * satisfy, and one that is written by what it demands of a new row. The two differ where a
 * constraint is deferrable, not validated or a domain's.
 */
public final class PostgresCatalog {
  /**
   * A column.
   *
   * @param declaredType as it was declared, a domain or with its modifier
   * @param sizedType the base type with its modifier
   * @param collation a COLLATE clause; empty if it has its base type's
   * @param notNull whether the column itself is declared so
   * @param hasNoNulls whether that is known to hold for its old rows too
   * @param refusesNull whether the column or its domain does
   */
  public record Attribute(
      String name,
      BaseType type,
      String declaredType,
      String sizedType,
      String collation,
      boolean notNull,
      boolean hasNoNulls,
      boolean refusesNull,
      boolean generated,
      boolean alwaysIdentity,
      boolean defaulted) {

    /** A domain counts as its base type, so that a copy of the column takes any value. */
    public Table.Field field(boolean required) {
      DataType shared = PostgresTypes.shared(type);
      Column column =
          new Column(name, shared, type.id(), type.modifier(), type.name(), false, generated);
      return new Table.Field(column, sizedType + collation, required, defaulted, "");
    }
  }

  /**
   * An index.
   *
   * @param constraint null for one that backs none
   * @param operatorByColumn of a unique one, the equality of each column by which it can be used
   */
  public record Index(
      AddIndex shape,
      @Nullable String constraint,
      boolean primary,
      boolean deferrable,
      boolean inherited,
      boolean valid,
      boolean replicaIdentity,
      Map<String, String> operatorByColumn) {
    public String name() {
      return shape.name();
    }

    /** Whether it is unique after every row. */
    public boolean isKey() {
      return coversAllRows() && shape.unique() && !deferrable;
    }

    public boolean isLike(AddIndex other) {
      return !primary
          && shape.plain()
          && other.plain()
          && shape.unique() == other.unique()
          && shape.method().equals(other.method())
          && shape.parts().equals(other.parts());
    }

    private boolean coversAllRows() {
      return valid && shape.plain();
    }

    private Table.Index described(boolean unique) {
      return Table.Index.on(name(), Role.of(primary && unique, unique), shape.columns());
    }
  }

  private static final String ATTRIBUTES =
      """
      with recursive typed (relation, num, type, modifier, required) as (
        select attrelid, attnum, atttypid, atttypmod, attnotnull from pg_attribute
        where attrelid = to_regclass(?) and attnum > 0 and not attisdropped
        union all
        select relation, num, typbasetype, typtypmod, required or typnotnull
        from typed join pg_type y on y.oid = type and typtype = 'd')
      select attname, case typtype when 'e' then %s else type::int4 end, modifier, format_type(type, -1),
        format_type(atttypid, atttypmod), format_type(type, modifier),
        case when attcollation <> y.typcollation then ' collate ' || attcollation::regcollation else '' end,
        attnotnull, %s, required, attgenerated <> '', attidentity = 'a',
        atthasdef or attidentity <> '' or (select typdefault is not null from pg_type where oid = atttypid)
      from typed join pg_type y on y.oid = type and typtype <> 'd'
      join pg_attribute a on attrelid = relation and attnum = num order by num"""
          .formatted(BinaryType.ANYENUM.id(), CatalogSql.IS_NOT_NULL);

  private static final String NAMES =
      """
      array(select attname::text from unnest(%s) with ordinality part (number, place)
            join pg_attribute on attrelid = %s and attnum = number order by place)""";

  /**
   * A key WITHOUT OVERLAPS is a GiST index, whose strategy 3 is the overlap of ranges. The
   * operators are looked up one by one, since a replicat's planner settings make a join of them
   * slow.
   */
  private static final String INDEXES =
      """
      select relname, indisunique, amname, indexprs is null and indpred is null,
        (select conname from pg_constraint where conindid = indexrelid and conrelid = indrelid and contype <> 'f'),
        indisprimary, not indimmediate, relispartition, indisvalid, indisreplident,
        %s, array(select unnest(indoption)::int4),
        array(select (
            select format('operator(%%s.%%s)', oprnamespace::regnamespace, oprname)
            from pg_opclass k, lateral (
              select amopstrategy, (select o from pg_operator o where o.oid = amopopr) o from pg_amop
              where amopfamily = opcfamily and amoplefttype = opcintype and amoprighttype = opcintype offset 0) member,
              lateral (select (o).oprname, (o).oprnamespace) named
            where k.oid = indclass[place] and case when indisexclusion then oprname = '=' else amopstrategy = 3 end limit 1)
          from generate_series(0, indnkeyatts - 1) place where indisunique and indexprs is null order by place)
      from pg_index join pg_class c on c.oid = indexrelid join pg_am m on m.oid = c.relam
      where indrelid = to_regclass(?)
      order by indisprimary desc, indexrelid"""
          .formatted(NAMES.formatted("(indkey::int2[])[:indnkeyatts - 1]", "indrelid"));

  /** The condition is left to fill in. */
  private static final String REFERENCES =
      """
      select conname, cn.nspname, c.relname, %s, pn.nspname, p.relname, %s, confdeltype, confupdtype
      from pg_constraint
      join pg_class c on c.oid = conrelid join pg_namespace cn on cn.oid = c.relnamespace
      join pg_class p on p.oid = confrelid join pg_namespace pn on pn.oid = p.relnamespace
      where contype = 'f' and %%s order by 1, 2, 3"""
          .formatted(
              NAMES.formatted("conkey", "conrelid"), NAMES.formatted("confkey", "confrelid"));

  private static final String CHECKS =
      """
      select conname, pg_get_expr(conbin, conrelid) from pg_constraint
      where contype = 'c' and conrelid = ?::regclass order by 1""";

  private static final String PARENTS =
      """
      select nspname, p.relname from pg_inherits join pg_class c on c.oid = inhrelid
      join pg_class p on p.oid = inhparent join pg_namespace n on n.oid = p.relnamespace
      where inhrelid = ?::regclass and c.relispartition""";

  /**
   * For a target of another engine. A partition is left out if its parent is asked for, since that
   * one table takes all the rows.
   */
  public static List<Table> sources(Connection open, List<TableName> tables) throws SQLException {
    Set<TableName> asked = Set.copyOf(tables);
    List<Table> found = new ArrayList<>();
    for (TableName table : tables) {
      if (Sql.list(open, PARENTS, row -> nameAt(row, 1), Quote.table(table)).stream()
          .noneMatch(asked::contains)) {
        found.add(source(open, table));
      }
    }
    return found;
  }

  /** Two rows can share a deferrable key for a moment, so elsewhere it is a plain index. */
  public static Table source(Connection open, TableName table) throws SQLException {
    return new Table(
        table,
        PostgresTypes.ENGINE,
        attributes(open, table).stream().map(each -> each.field(each.hasNoNulls())).toList(),
        indexes(open, table).stream()
            .filter(index -> index.coversAllRows() && index.shape().method().matches("btree|hash"))
            .sorted(primaryFirst().thenComparing(index -> !index.replicaIdentity()))
            .map(index -> index.described(index.isKey()))
            .toList(),
        references(open, table, "conrelid = ?::regclass"),
        List.of(),
        true);
  }

  /** For a mapping. Empty unless it is a table. */
  public static Optional<Table> written(Connection open, TableName table) throws SQLException {
    String id = Quote.table(table);
    String isTable =
        "select exists (select from pg_class where oid = to_regclass(?) and relkind in ('r', 'p'))";
    if (!Sql.holds(open, isTable, id)) {
      return Optional.empty();
    }
    return Optional.of(
        new Table(
            table,
            PostgresTypes.ENGINE,
            attributes(open, table).stream().map(each -> each.field(each.refusesNull())).toList(),
            indexes(open, table).stream()
                .filter(Index::coversAllRows)
                .sorted(primaryFirst().thenComparing(Index::name))
                .map(index -> index.described(index.shape().unique()))
                .toList(),
            references(open, table, "conparentid = 0 and ?::regclass in (conrelid, confrelid)"),
            Sql.list(open, CHECKS, row -> new Table.Check(row.getString(1), row.getString(2)), id),
            true));
  }

  /** Empty if there is no such table. */
  public static List<Attribute> attributes(Connection open, TableName table) throws SQLException {
    return Sql.list(
        open,
        ATTRIBUTES,
        row ->
            new Attribute(
                row.getString(1),
                new BaseType(row.getInt(2), row.getInt(3), row.getString(4)),
                row.getString(5),
                row.getString(6),
                row.getString(7),
                row.getBoolean(8),
                row.getBoolean(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getBoolean(13)),
        Quote.table(table));
  }

  /** The primary key first, and then from the oldest. */
  public static List<Index> indexes(Connection open, TableName table) throws SQLException {
    return Sql.list(open, INDEXES, PostgresCatalog::index, Quote.table(table));
  }

  /** As a replicat writes it, row by row, so that only keys that hold after every row count. */
  public static Table withKeys(TableName table, List<Attribute> attributes, List<Index> indexes) {
    return new Table(
        table,
        PostgresTypes.ENGINE,
        attributes.stream().map(each -> each.field(each.notNull())).toList(),
        indexes.stream().filter(Index::isKey).map(index -> index.described(true)).toList(),
        List.of(),
        true);
  }

  public static List<Reference> foreignKeys(Connection open) throws SQLException {
    return references(open, "conparentid = 0");
  }

  private static List<Reference> references(Connection open, TableName table, String condition)
      throws SQLException {
    return references(open, condition, Quote.table(table));
  }

  private static List<Reference> references(Connection open, String condition, Object... parameters)
      throws SQLException {
    return Sql.list(
        open,
        REFERENCES.formatted(condition),
        row ->
            new Reference(
                nameAt(row, 2),
                new ForeignKey(
                    row.getString(1),
                    texts(row, 4),
                    nameAt(row, 5),
                    texts(row, 7),
                    action(row.getString(8)),
                    action(row.getString(9)))),
        parameters);
  }

  /** An option has one bit for descending, and the next for nulls first. */
  private static Index index(ResultSet row) throws SQLException {
    List<String> columns = texts(row, 11);
    Integer[] options = (Integer[]) row.getArray(12).getArray();
    List<String> equalities = texts(row, 13);
    List<AddIndex.Part> parts = new ArrayList<>();
    Map<String, String> operators = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      parts.add(new AddIndex.Part(columns.get(i), (options[i] & 1) != 0, (options[i] & 2) != 0));
      if (i < equalities.size()) {
        operators.put(columns.get(i), equalities.get(i));
      }
    }
    return new Index(
        new AddIndex(
            row.getString(1), row.getBoolean(2), row.getString(3), parts, row.getBoolean(4)),
        row.getString(5),
        row.getBoolean(6),
        row.getBoolean(7),
        row.getBoolean(8),
        row.getBoolean(9),
        row.getBoolean(10),
        operators);
  }

  private static Comparator<Index> primaryFirst() {
    return Comparator.comparing(index -> !index.primary());
  }

  private static ForeignKey.Action action(String code) {
    return switch (code) {
      case "c" -> ForeignKey.Action.CASCADE;
      case "n" -> ForeignKey.Action.SET_NULL;
      case "d" -> ForeignKey.Action.SET_DEFAULT;
      default -> ForeignKey.Action.NO_ACTION;
    };
  }

  private static TableName nameAt(ResultSet row, int column) throws SQLException {
    return new TableName(row.getString(column), row.getString(column + 1));
  }

  private static List<String> texts(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  /** Whether a table, or another relation, has the name. */
  public static boolean exists(Connection open, TableName relation) throws SQLException {
    return Sql.holds(open, "select to_regclass(?) is not null", Quote.table(relation));
  }

  private PostgresCatalog() {}
}
