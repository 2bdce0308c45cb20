package io.strait.node.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.rules.TranslatedSchema;
import io.strait.node.connector.postgres.capture.PostgresSourceDatabase;
import io.strait.node.connector.postgres.preflight.TargetChecks;
import io.strait.node.connector.postgres.schemacopy.WholeSchema;
import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.connector.postgres.transfer.LargeObjects;
import io.strait.node.connector.postgres.transfer.UnloggedRows;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.node.spi.cutover.Transfer;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PostgreSQL, where an identity column has a sequence like any other. */
final class PostgresCutover extends CutoverDatabase {
  /** A prepared transaction's locks have no pid. */
  private static final String WRITERS =
      """
      select distinct nspname, relname, coalesce('session ' || pid, 'a prepared transaction')
      from pg_locks join pg_class c on c.oid = relation join pg_namespace n on n.oid = relnamespace
      where database = (select oid from pg_database where datname = current_database())
        and mode in ('RowExclusiveLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
      order by 1, 2, 3""";

  private static final String SEQUENCES =
      """
      select nspname, relname, seqincrement, seqmin, seqmax, seqcycle, has_sequence_privilege(c.oid, 'select')
      from pg_sequence join pg_class c on c.oid = seqrelid join pg_namespace n on n.oid = relnamespace
      where relpersistence <> 't' and not exists (
        select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
      order by 1, 2""";

  /**
   * By a default, as an identity, or as the owner. A default that gives the name as a text leaves
   * no dependency.
   */
  private static final String USES =
      """
      select sn.nspname, s.relname, tn.nspname, t.relname, attname, bool_or(plain)
      from (
        select refobjid, adrelid, adnum::int,
          pg_get_expr(adbin, adrelid) ~ '^\\(?nextval\\(''([^'']|'''')*''::regclass\\)(\\)::[a-z]+)?$'
        from pg_depend join pg_attrdef d on classid = 'pg_attrdef'::regclass and objid = d.oid
        where refclassid = 'pg_class'::regclass
        union all
        (select distinct on (d.oid) s.oid, adrelid, adnum, pg_get_expr(adbin, adrelid) ~ '^nextval\\(.*::regclass\\)$'
         from pg_attrdef d join pg_class t on t.oid = adrelid
         cross join parse_ident(replace(substring(pg_get_expr(adbin, adrelid)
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

  /** Without those that the server derives for partitions. */
  private static final String LINKS =
      """
      select nspname, relname, conname, pg_get_constraintdef(k.oid)
      from pg_constraint k join pg_class c on c.oid = conrelid join pg_namespace n on n.oid = relnamespace
      where contype = 'f' and conparentid = 0 order by 1, 2, 3""";

  private static final Pattern UP_TO_OPTIONS =
      Pattern.compile("^(?:(?:\"[^\"]*+\"|[^\")])*+\\)){2}");

  private final Session session;

  PostgresCutover(Access access) {
    session = Session.open(access);
  }

  @Override
  public String engine() {
    return PostgresTypes.ENGINE;
  }

  @Override
  public <T> T call(Sql.Work<T> work) {
    return session.transact(work);
  }

  @Override
  public String quote(String name) {
    return Quote.name(name);
  }

  @Override
  public List<String> openWrites(Set<TableName> tables) {
    return call(open -> Sql.list(open, WRITERS, row -> Map.entry(nameAt(row, 1), row.getString(3))))
        .stream()
        .filter(lock -> tables.contains(lock.getKey()))
        .map(lock -> lock.getKey() + " by " + lock.getValue())
        .toList();
  }

  @Override
  public List<Counter> counters(Set<TableName> tables) {
    record Listed(TableName name, Counter.Range range, boolean readable) {}
    Map<TableName, List<Counter.Use>> uses = call(open -> usesBySequence(open, USES));
    List<Counter> counters = new ArrayList<>();
    for (Listed each :
        call(
            open ->
                Sql.list(
                    open,
                    SEQUENCES,
                    row ->
                        new Listed(nameAt(row, 1), Counter.Range.at(row, 3), row.getBoolean(7))))) {
      List<Counter.Use> own = uses.getOrDefault(each.name(), List.of());
      if (!concerns(tables, each.name(), own)) {
        continue;
      } else if (!each.readable()) {
        throw new Fault(
            Code.DATABASE_ERROR,
            "The login cannot read sequence " + each.name() + ".",
            "GRANT SELECT ON ALL SEQUENCES IN SCHEMA "
                + quote(each.name().schema())
                + " TO it, and on the target UPDATE too; then try again.");
      }
      counters.add(read(each.name(), each.range(), own));
    }
    return counters;
  }

  private Counter read(TableName sequence, Counter.Range range, List<Counter.Use> uses) {
    return call(open ->
            Sql.first(
                open,
                "select last_value, is_called from " + quote(sequence),
                row -> {
                  BigInteger last = Counter.number(row, 1);
                  boolean drawn = row.getBoolean(2);
                  return new Counter(
                      sequence, drawn ? range.after(last) : last, drawn, range, uses);
                }))
        .orElseThrow();
  }

  @Override
  public List<TableForeignKey> links(Set<TableName> children) {
    record Listed(TableName child, String name, String definition) {}
    List<TableForeignKey> links = new ArrayList<>();
    Map<TableName, List<Table.Reference>> keys =
        call(PostgresCatalog::foreignKeys).stream()
            .collect(Collectors.groupingBy(Table.Reference::child));
    for (Listed each :
        call(
            open ->
                Sql.list(
                    open,
                    LINKS,
                    row -> new Listed(nameAt(row, 1), row.getString(3), row.getString(4))))) {
      if (children.contains(each.child())) {
        String options = UP_TO_OPTIONS.matcher(each.definition()).replaceFirst("");
        keys.getOrDefault(each.child(), List.of()).stream()
            .map(Table.Reference::key)
            .filter(key -> key.name().equals(each.name()))
            .forEach(
                key -> links.add(new TableForeignKey(each.child(), key, Optional.of(options))));
      }
    }
    return links;
  }

  @Override
  public List<String> columns(TableName table) {
    return call(open -> PostgresCatalog.attributes(open, table)).stream()
        .map(PostgresCatalog.Attribute::name)
        .toList();
  }

  /** By the number before it where that can be, so that a spent sequence is spent here too. */
  @Override
  public void restart(Counter counter, BigInteger next) {
    BigInteger last = counter.range().before(next);
    boolean drawn = counter.range().holds(last);
    call(
        open ->
            Sql.number(
                open,
                "select setval(?::regclass, ?::int8, ?)",
                quote(requireNonNull(counter.sequence())),
                (drawn ? last : next).toString(),
                drawn));
  }

  @Override
  public void attach(TableName sequence, Counter.Use column) {
    alter(
        column.table(),
        "alter column %s set default nextval(%s)"
            .formatted(quote(column.column()), Quote.literal(quote(sequence))));
  }

  @Override
  public void create(TableName sequence, Counter like, List<Counter.Use> columns) {
    Counter.Range range = like.range();
    if (range.cycles() || range.holds(like.next())) {
      super.create(sequence, like, columns);
    } else {
      Counter last = new Counter(sequence, range.before(like.next()), false, range, columns);
      super.create(sequence, last, columns);
      restart(last, like.next());
    }
    if (like.sequence() == null) {
      Counter.Use only = columns.get(0);
      execute(
          "alter sequence %s owned by %s.%s"
              .formatted(quote(sequence), quote(only.table()), quote(only.column())));
    }
  }

  @Override
  public List<SchemaObject> objectsOf(Move move) {
    if (move.source() instanceof PostgresSourceDatabase source) {
      return session.call(open -> WholeSchema.read(source.session().connection(), open, move));
    }
    String citext =
        session.call(
            open ->
                Sql.text(
                    open,
                    "select coalesce((select nspname::text from pg_extension join pg_namespace n on n.oid = extnamespace where extname = 'citext'), 'public')"));
    return new TranslatedSchema(move, new PostgresRuleDialect(citext)).objects();
  }

  @Override
  public boolean listsForeignKeysOf(Move move) {
    return move.keepsEngine();
  }

  @Override
  public List<Transfer> transfersOf(Move move) {
    List<Transfer> transfers = new ArrayList<>();
    if (move.source() instanceof PostgresSourceDatabase source) {
      String isUnlogged = "select relpersistence = 'u' from pg_class where oid = to_regclass(?)";
      move.uncaptured()
          .forEach(
              (from, to) -> {
                if (source.session().call(open -> Sql.holds(open, isUnlogged, quote(from)))
                    && call(
                        open -> Sql.holds(open, "select to_regclass(?) is not null", quote(to)))) {
                  transfers.add(new UnloggedRows(source.session(), session, from, to));
                }
              });
      LargeObjects.of(source.session(), session, move).ifPresent(transfers::add);
    }
    return transfers;
  }

  @Override
  public boolean silencesActions() {
    return session.call(TargetChecks::maySilenceTriggers);
  }

  /** As in the application's own sessions, but that a function may name what is made after it. */
  @Override
  public void run(List<String> statements) {
    super.run(
        Stream.concat(
                Stream.of(
                    "set local search_path to default; set local row_security = on; set local check_function_bodies = off"),
                statements.stream())
            .toList());
  }

  @Override
  public String optionsOf(TableForeignKey link) {
    return link.options().orElse(link.actions());
  }

  @Override
  public void close() {
    session.close();
  }

  @Override
  public boolean namesKeysPerTable() {
    return true;
  }
}
