package io.strait.node.connector.postgres.transfer;

import io.strait.node.connector.postgres.capture.PostgresInquiry;
import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.capture.Inquiry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What is asked of a database about its large objects. No TABLE statement can name one, so another
 * site gets them only if nothing at all is kept back from it.
 */
public final class LargeObjectReads {
  static final int CHUNK_BYTES = 1 << 20;

  private static final String OID_COLUMNS =
      """
      select nspname, relname, array(
        select attname::text from pg_attribute join pg_type t on t.oid = atttypid
        where attrelid = c.oid and attnum > 0 and not attisdropped and 'oid'::regtype in (t.oid, typbasetype))
      from pg_class c join pg_namespace n on n.oid = relnamespace
      where relkind = 'r' and relpersistence = 'p' and nspname !~ '^(pg_|information_schema$|strait$)'
        and not exists (select from pg_depend where classid = c.tableoid and objid = c.oid and deptype = 'e')""";

  /**
   * For a transaction, whose end closes the objects. What the source's login owns stays the
   * target's login's, unless that can give it away.
   */
  private static final String DESCRIPTIONS =
      """
      select m.oid::int8, size,
        (select md5(coalesce(string_agg(md5(lo_get(m.oid, start, ?)), '' order by start), ''))
         from generate_series(0, size - 1, ?) start),
        pg_get_userbyid(lomowner),
        (select string_agg(format('GRANT %s ON LARGE OBJECT %s TO %s', privilege_type, m.oid,
                                  case grantee when 0 then 'PUBLIC' else grantee::regrole::text end), '; '
                           order by grantee::regrole::text, privilege_type)
         from aclexplode(lomacl) where grantee <> lomowner)
      from (select * from pg_largeobject_metadata where oid = any (?::int8[]::oid[]) offset 0) m,
           lateral (select lo_lseek64(lo_open(m.oid, x'40000'::int), 0, 2) offset 0) its (size)""";

  public static final List<Class<? extends Inquiry<?>>> ALL =
      List.of(Overview.class, Numbers.class, Descriptions.class, Contents.class);

  record Stored(long number, long size, String checksum, String owner, String grants) {
    Stored ownedBy(String role) {
      return new Stored(number, size, checksum, role, grants);
    }
  }

  /** Up to {@link #CHUNK_BYTES} of one object. */
  record Piece(long number, long start) {}

  /** {@code oidColumns} has every table. */
  record Holdings(
      boolean hasAny, Map<TableName, List<String>> oidColumns, String login, boolean isKeptBack) {}

  record Overview() implements PostgresInquiry<Holdings> {
    @Override
    public Holdings read(Connection source) throws SQLException {
      Map<TableName, List<String>> columns = new HashMap<>();
      boolean hasAny = hasAny(source);
      if (hasAny) {
        Sql.list(
                source,
                OID_COLUMNS,
                row ->
                    Map.entry(
                        new TableName(row.getString(1), row.getString(2)),
                        List.of((String[]) row.getArray(3).getArray())))
            .forEach(table -> columns.put(table.getKey(), table.getValue()));
      }
      return new Holdings(hasAny, columns, Sql.text(source, "select current_user"), false);
    }

    @Override
    public Holdings narrow(Holdings all, Disclosure disclosure) {
      Map<TableName, List<String>> columns = new HashMap<>(all.oidColumns());
      columns.keySet().retainAll(disclosure.tables());
      columns.replaceAll(
          (table, names) ->
              names.stream().filter(name -> disclosure.shows(table, List.of(name))).toList());
      return new Holdings(
          all.hasAny(), columns, all.login(), all.isKeptBack() || !disclosure.sendsEverything());
    }
  }

  private interface OfObjects<A> extends PostgresInquiry<A> {
    @Override
    default A narrow(A answer, Disclosure disclosure) {
      if (!disclosure.sendsEverything()) {
        throw Disclosure.refusal("its large objects");
      }
      return answer;
    }
  }

  /** The next ones in order. */
  record Numbers(long after, int most) implements OfObjects<List<Long>> {
    @Override
    public List<Long> read(Connection source) throws SQLException {
      return Sql.list(
          source,
          "select oid::int8 from pg_largeobject_metadata m where m.oid > ?::int8::oid order by m.oid limit ?",
          row -> row.getLong(1),
          after,
          most);
    }
  }

  record Descriptions(List<Long> numbers) implements OfObjects<List<Stored>> {
    @Override
    public List<Stored> read(Connection source) throws SQLException {
      return Sql.inTransaction(
          source,
          open ->
              Sql.list(
                  open,
                  DESCRIPTIONS,
                  row ->
                      new Stored(
                          row.getLong(1),
                          row.getLong(2),
                          row.getString(3),
                          row.getString(4),
                          Sql.orEmpty(row, 5)),
                  CHUNK_BYTES,
                  CHUNK_BYTES,
                  numbers.stream().mapToLong(Long::longValue).toArray()));
    }
  }

  record Contents(List<Piece> pieces) implements OfObjects<List<byte[]>> {
    @Override
    public List<byte[]> read(Connection source) throws SQLException {
      return Sql.list(
          source,
          "select lo_get(number::oid, start, ?) from unnest(?::int8[], ?::int8[]) with ordinality piece (number, start, place) order by place",
          row -> row.getBytes(1),
          CHUNK_BYTES,
          pieces.stream().mapToLong(Piece::number).toArray(),
          pieces.stream().mapToLong(Piece::start).toArray());
    }
  }

  static boolean hasAny(Connection open) throws SQLException {
    return Sql.holds(open, "select true from pg_largeobject_metadata limit 1");
  }

  private LargeObjectReads() {}
}
