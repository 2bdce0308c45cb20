package io.strait.node.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.rules.TranslatedSchema;
import io.strait.node.connector.postgres.capture.PostgresSequences;
import io.strait.node.connector.postgres.preflight.TargetChecks;
import io.strait.node.connector.postgres.schemacopy.TablesWith;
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
    List<Counter> counters = new ArrayList<>();
    for (PostgresSequences.Described each : call(PostgresSequences::describe)) {
      List<Counter.Use> own = each.uses();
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
    if (move.keepsEngine()) {
      return session.call(open -> WholeSchema.read(open, move));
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
    if (move.keepsEngine()) {
      for (TableName from : move.source().ask(new TablesWith(TablesWith.Trait.NO_LOG))) {
        TableName to = move.uncaptured().get(from);
        if (to != null && call(open -> PostgresCatalog.exists(open, to))) {
          transfers.add(new UnloggedRows(move.source(), session, from, to));
        }
      }
      LargeObjects.of(session, move).ifPresent(transfers::add);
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
