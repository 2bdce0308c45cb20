package io.strait.node.connector.postgres.capture;

import com.google.gson.Gson;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * As much of a table's catalog entry as shows whether its rows have changed with no row in the log.
 * It is stored as JSON, in a {@link PublicationComment}.
 *
 * @param ancestors the tables that it is a partition of, the nearest first
 * @param file its file's number; 0 for a partitioned table
 * @param listing the number of its entry in the publication; 0 if it has none
 * @param described changes whenever an event trigger describes it
 * @param columns by name, each as a short list since there can be very many; see {@link #NUMBER}
 */
record TableStamp(
    long id,
    List<TableName> lineage,
    List<Long> ancestors,
    @Nullable String bound,
    long file,
    long listing,
    long described,
    Map<String, List<Long>> columns) {
  private static final int NUMBER = 0;
  private static final int LAST_WRITER = 1;
  private static final int DEFAULT_ID = 2;

  /** 1 while the catalog holds the value of the rows that are older than the column. */
  private static final int HAS_MISSING_VALUE = 3;

  private static final String QUERY =
      """
      with recursive up (id, ancestor, depth) as (
        select id, id, 0 from unnest(?::int8[]::oid[]) id
        union all
        select id, inhparent, depth + 1 from up join pg_class c on c.oid = ancestor and relispartition
          join pg_inherits on inhrelid = ancestor),
      family as (
        select id, jsonb_agg(jsonb_build_object('schema', nspname, 'name', relname) order by depth) lineage,
          coalesce(jsonb_agg(ancestor::int8 order by depth) filter (where depth > 0), '[]') ancestors
        from up join pg_class c on c.oid = ancestor join pg_namespace n on n.oid = relnamespace
        group by id)
      select jsonb_build_object(
        'id', c.oid::int8, 'lineage', lineage, 'ancestors', ancestors,
        'bound', pg_get_expr(relpartbound, 0), 'file', relfilenode::int8, 'described', coalesce(%s, 0),
        'listing', coalesce((select r.oid::int8 from pg_publication_rel r join pg_publication p on p.oid = prpubid
                             where prrelid = c.oid and pubname = ?), 0),
        'columns', (
          select coalesce(jsonb_object_agg(attname, array[
            attnum, a.xmin::text::int8, coalesce(d.oid::int8, 0), atthasmissing::int]), '{}')
          from pg_attribute a left join pg_attrdef d on adrelid = attrelid and adnum = attnum
          where attrelid = c.oid and attnum > 0 and not attisdropped))::text
      from family join pg_class c on c.oid = family.id""";

  /**
   * Those of the tables that exist, with the tables that they are partitions of.
   *
   * @param described an expression for that component of table {@code c}
   */
  static Map<Long, TableStamp> read(
      Connection open, Collection<Long> tables, String publication, String described)
      throws SQLException {
    Gson json = new Gson();
    Map<Long, TableStamp> stamps = new TreeMap<>();
    List<Long> unread = List.copyOf(tables);
    while (!unread.isEmpty()) {
      List<TableStamp> read =
          Sql.list(
              open,
              QUERY.formatted(described),
              row -> json.fromJson(row.getString(1), TableStamp.class),
              unread.stream().distinct().mapToLong(Long::longValue).toArray(),
              publication);
      read.forEach(stamp -> stamps.put(stamp.id(), stamp));
      unread =
          read.stream()
              .flatMap(stamp -> stamp.ancestors().stream())
              .filter(id -> !stamps.containsKey(id))
              .toList();
    }
    return stamps;
  }

  boolean isPublished() {
    return listing != 0;
  }

  boolean isPartitioned() {
    return file == 0;
  }

  @Nullable Long parent() {
    return ancestors.isEmpty() ? null : ancestors.get(0);
  }

  boolean hasPlaceOf(TableStamp other) {
    return Objects.equals(parent(), other.parent()) && Objects.equals(bound, other.bound);
  }

  /**
   * Whether rows may have other values than they had then. That takes a new file and a written
   * column, of which TRUNCATE, VACUUM FULL and CLUSTER give only the first, or else a column's name
   * that has passed to another column.
   */
  boolean isRewrittenSince(TableStamp then) {
    return columns.entrySet().stream()
        .anyMatch(
            column -> {
              List<Long> now = column.getValue();
              List<Long> was = then.columns.get(column.getKey());
              return (was != null && !was.get(NUMBER).equals(now.get(NUMBER)))
                  || (file != then.file && (was == null || isWritten(was, now)));
            });
  }

  /** Any rewrite clears a missing value. ALTER TYPE would also have made the default anew. */
  private static boolean isWritten(List<Long> was, List<Long> now) {
    boolean onlyCleared =
        was.get(HAS_MISSING_VALUE) == 1
            && now.get(DEFAULT_ID) != 0
            && was.get(DEFAULT_ID).equals(now.get(DEFAULT_ID));
    return !was.get(LAST_WRITER).equals(now.get(LAST_WRITER)) && !onlyCleared;
  }
}
