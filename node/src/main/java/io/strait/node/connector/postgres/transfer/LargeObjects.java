package io.strait.node.connector.postgres.transfer;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.cutover.Transfer;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A database's large objects, which logical decoding passes over. Each server computes a checksum
 * of each, and only those that differ are copied, under their own numbers.
 *
 * @param references empty if all of them move; else the target's columns that name those which do
 */
public record LargeObjects(Session source, Session target, List<String> references)
    implements Transfer {
  private static final int OBJECTS_PER_PAGE = 500;
  private static final int CHUNK_BYTES = 1 << 20;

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

  private static final String MAY_ACT_AS =
      "select pg_has_role(oid, 'usage') from pg_roles where rolname = ?";

  private record Stored(long number, long size, String checksum, String owner, String grants) {
    Stored ownedBy(String role) {
      return new Stored(number, size, checksum, role, grants);
    }
  }

  /**
   * Where some tables or rows stay behind, only the objects that the target's rows refer to move.
   * Empty if none does.
   */
  public static Optional<Transfer> of(Session source, Session target, Move move) {
    if (!hasAny(source)) {
      return Optional.empty();
    }
    List<String> references = new ArrayList<>();
    boolean whole = true;
    for (Map.Entry<TableName, List<String>> table :
        source.call(
            open ->
                Sql.list(
                    open,
                    OID_COLUMNS,
                    row ->
                        Map.entry(
                            new TableName(row.getString(1), row.getString(2)),
                            List.of((String[]) row.getArray(3).getArray()))))) {
      List<TableCopy> copies =
          move.copies().stream().filter(copy -> copy.source().equals(table.getKey())).toList();
      whole &= copies.stream().anyMatch(TableCopy::exact);
      copies.forEach(
          copy ->
              table.getValue().stream()
                  .filter(copy.unchanged()::contains)
                  .forEach(
                      column ->
                          references.add(
                              "select "
                                  + Quote.name(column)
                                  + "::int8 from "
                                  + Quote.table(copy.target()))));
    }
    return whole || !references.isEmpty()
        ? Optional.of(new LargeObjects(source, target, whole ? List.of() : references))
        : Optional.empty();
  }

  @Override
  public String subject() {
    return "the large objects";
  }

  @Override
  public boolean isIncremental() {
    return true;
  }

  @Override
  public boolean isTargetEmpty() {
    return !hasAny(target);
  }

  @Override
  public void copy(boolean mayReplace) {
    String stored = "select oid::int8 from pg_largeobject_metadata";
    forEachPage(
        references.isEmpty() ? source : target,
        references.isEmpty() ? stored : String.join(" union ", references),
        page -> copy(page, mayReplace));
    if (mayReplace && references.isEmpty()) {
      forEachPage(
          target,
          stored,
          page -> {
            Set<Long> kept =
                Set.copyOf(
                    source.call(
                        open ->
                            Sql.list(
                                open,
                                stored + " where oid = any (?::int8[]::oid[])",
                                row -> row.getLong(1),
                                (Object) page)));
            LongStream.of(page)
                .filter(number -> !kept.contains(number))
                .forEach(number -> target.execute("select lo_unlink(" + number + ")"));
          });
    }
  }

  private void copy(long[] page, boolean mayReplace) {
    Map<Long, Stored> present =
        describe(target, page).stream().collect(Collectors.toMap(Stored::number, each -> each));
    String sourceLogin = source.call(open -> Sql.text(open, "select current_user"));
    String owner =
        target.call(
            open ->
                Sql.holds(open, MAY_ACT_AS, sourceLogin)
                    ? sourceLogin
                    : Sql.text(open, "select current_user"));
    List<Stored> differing =
        describe(source, page).stream()
            .map(each -> each.owner().equals(sourceLogin) ? each.ownedBy(owner) : each)
            .filter(each -> !each.equals(present.get(each.number())))
            .toList();
    target.transact(
        open -> {
          for (Stored wanted : differing) {
            Stored there = present.get(wanted.number());
            if (there != null && !mayReplace && !there.checksum().equals(wanted.checksum())) {
              throw new Fault(
                  Code.TARGET_TABLE_REFUSED,
                  "It has a large object "
                      + wanted.number()
                      + " of its own, with other content; remove that with lo_unlink.",
                  "");
            }
            write(open, wanted, there != null);
          }
          return true;
        });
  }

  private void write(Connection open, Stored object, boolean replaces) throws SQLException {
    long number = object.number();
    Sql.execute(
        open,
        (replaces ? "select lo_unlink(" + number + "); " : "")
            + "select lo_create("
            + number
            + ")");
    for (long start = 0; start < object.size(); start += CHUNK_BYTES) {
      long from = start;
      byte[] chunk =
          source
              .call(
                  reader ->
                      Sql.first(
                          reader,
                          "select lo_get(?::int8::oid, ?, ?)",
                          row -> row.getBytes(1),
                          number,
                          from,
                          CHUNK_BYTES))
              .orElseThrow();
      Sql.list(open, "select lo_put(?::int8::oid, ?, ?)", row -> true, number, from, chunk);
    }
    Sql.execute(
        open,
        "ALTER LARGE OBJECT "
            + number
            + " OWNER TO "
            + Quote.name(object.owner())
            + "; "
            + object.grants());
  }

  /** The server holds the list, so that its length does not count here. */
  private static void forEachPage(Session session, String numbers, Consumer<long[]> action) {
    session.execute("declare numbers cursor with hold for " + numbers);
    try {
      for (long[] page = nextPage(session); page.length > 0; page = nextPage(session)) {
        action.accept(page);
      }
    } finally {
      session.execute("close numbers");
    }
  }

  private static long[] nextPage(Session session) {
    return session
        .call(
            open ->
                Sql.list(
                    open, "fetch " + OBJECTS_PER_PAGE + " from numbers", row -> row.getLong(1)))
        .stream()
        .mapToLong(Long::longValue)
        .toArray();
  }

  private static List<Stored> describe(Session session, long[] numbers) {
    return session.transact(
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
                numbers));
  }

  private static boolean hasAny(Session session) {
    return session.call(
        open -> Sql.holds(open, "select true from pg_largeobject_metadata limit 1"));
  }
}
