package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.session.PostgresErrors;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A database's sequences. */
public final class PostgresSequences implements SequenceReader {
  private static final String SEQUENCES =
      """
      select nspname, relname, seqincrement, seqmin, seqmax, seqcycle, has_sequence_privilege(c.oid, 'select')
      from pg_sequence join pg_class c on c.oid = seqrelid join pg_namespace n on n.oid = relnamespace
      where relpersistence <> 't' and not exists (
        select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
      order by 1, 2""";

  /**
   * By a default, as an identity, or as the owner. A default that gives the name as a text leaves
   * no dependency. Given a table, pg_get_expr takes the square of its columns for each default.
   */
  private static final String USES =
      """
      with defaults as materialized (
        select d.oid, adrelid, adnum, pg_get_expr(adbin, 0) as formula
        from pg_attrdef d join pg_attribute on attrelid = adrelid and attnum = adnum where attgenerated = '')
      select sn.nspname, s.relname, tn.nspname, t.relname, attname, bool_or(plain)
      from (
        select refobjid, adrelid, adnum::int,
          formula ~ '^\\(?nextval\\(''([^'']|'''')*''::regclass\\)(\\)::[a-z]+)?$'
        from pg_depend join defaults d on classid = 'pg_attrdef'::regclass and objid = d.oid
        where refclassid = 'pg_class'::regclass
        union all
        (select distinct on (d.oid) s.oid, adrelid, adnum, formula ~ '^nextval\\(.*::regclass\\)$'
         from defaults d join pg_class t on t.oid = adrelid
         cross join parse_ident(replace(substring(formula
           from 'nextval\\(\\(''((?:[^'']|'''')*)''::text\\)'), '''''', '''')) name
         join pg_class s on s.relname = name[cardinality(name)] join pg_namespace n on n.oid = s.relnamespace
         where coalesce(nspname = name[cardinality(name) - 1], n.oid = t.relnamespace or nspname = 'public')
         order by d.oid, n.oid <> t.relnamespace)
        union all
        select objid, refobjid, refobjsubid, deptype = 'i' from pg_depend
        where classid = 'pg_class'::regclass and refclassid = 'pg_class'::regclass
      ) used (sequence, owner, number, plain)
      join pg_class s on s.oid = sequence and s.relkind = 'S' join pg_namespace sn on sn.oid = s.relnamespace
      join pg_class t on t.oid = owner join pg_namespace tn on tn.oid = t.relnamespace
      join pg_attribute on attrelid = owner and attnum = number
      group by 1, 2, 3, 4, 5 order by 3, 4, 5""";

  /** Each takes an entry of the server's lock table while it is read. */
  private static final int MOST_AT_ONCE = 500;

  /** The position comes first, so that it is taken before any value. */
  private static final String LAST_VALUES =
      """
      select pg_current_wal_insert_lsn() - '0/0',
        array(select pg_sequence_last_value(name::regclass) from unnest(?::text[]) name)""";

  public record Described(
      TableName name, Counter.Range range, boolean readable, List<Counter.Use> uses) {}

  private final Session session;

  PostgresSequences(Access access) {
    session = Session.open(access);
    session.execute("set lock_timeout = '20ms'");
  }

  public static List<Described> describe(Connection open) throws SQLException {
    List<Described> all =
        Sql.list(
            open,
            SEQUENCES,
            row ->
                new Described(
                    CutoverDatabase.nameAt(row, 1),
                    Counter.Range.at(row, 3),
                    row.getBoolean(7),
                    List.of()));
    Map<TableName, List<Counter.Use>> uses =
        all.isEmpty() ? Map.of() : CutoverDatabase.usesBySequence(open, USES);
    return all.stream()
        .map(
            each ->
                new Described(
                    each.name(),
                    each.range(),
                    each.readable(),
                    uses.getOrDefault(each.name(), List.of())))
        .toList();
  }

  @Override
  public List<Listed> list(Predicate<String> schemas) {
    return session
        .transact(
            open -> {
              Sql.execute(open, "set local lock_timeout = 0");
              return describe(open);
            })
        .stream()
        .filter(
            each -> schemas.test(each.name().schema()) && !each.name().schema().equals("strait"))
        .map(
            each ->
                new Listed(
                    each.name(),
                    each.uses().stream()
                        .map(use -> new SequenceValue.Use(use.table(), use.column()))
                        .toList(),
                    each.readable()))
        .toList();
  }

  @Override
  public Reading read(List<Listed> sequences, boolean thorough) {
    List<SequenceValue> values = new ArrayList<>();
    long csn = Long.MAX_VALUE;
    for (int from = 0; from == 0 || from < sequences.size(); from += MOST_AT_ONCE) {
      List<Listed> some = sequences.subList(from, Math.min(sequences.size(), from + MOST_AT_ONCE));
      Optional<LastValues> together = unlessRefused(open -> lastValues(open, some));
      LastValues last =
          together.orElseGet(() -> session.call(open -> lastValues(open, List.of())).orElseThrow());
      csn = Math.min(csn, last.csn());
      for (int i = 0; i < some.size(); i++) {
        Listed sequence = some.get(i);
        Long number = together.isPresent() ? last.numbers().get(i) : null;
        if (number != null) {
          values.add(sequence.at(number, true));
        } else if (thorough || together.isEmpty()) {
          unlessRefused(
                  open ->
                      Sql.first(
                          open,
                          "select last_value, is_called from " + Quote.table(sequence.name()),
                          row -> sequence.at(row.getLong(1), row.getBoolean(2))))
              .ifPresent(values::add);
        }
      }
    }
    return new Reading(csn, values);
  }

  /** A sequence that has given no number has none. */
  private record LastValues(long csn, List<@Nullable Long> numbers) {}

  private static Optional<LastValues> lastValues(Connection open, List<Listed> sequences)
      throws SQLException {
    return Sql.first(
        open,
        LAST_VALUES,
        row -> new LastValues(row.getLong(1), Arrays.asList((Long[]) row.getArray(2).getArray())),
        (Object) sequences.stream().map(each -> Quote.table(each.name())).toArray(String[]::new));
  }

  /** Empty if a sequence is locked, has gone, or may no longer be read. */
  private <T> Optional<T> unlessRefused(Sql.Work<Optional<T>> query) {
    return session.call(
        open -> {
          try {
            return query.run(open);
          } catch (SQLException e) {
            if (!Set.of("55P03", "42P01", "3F000", "42501", "42809", "42703", "XX000")
                .contains(PostgresErrors.state(e))) {
              throw e;
            }
            return Optional.empty();
          }
        });
  }

  @Override
  public void close() {
    session.close();
  }
}
