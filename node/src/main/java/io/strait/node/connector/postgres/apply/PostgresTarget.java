package io.strait.node.connector.postgres.apply;

import static io.strait.node.connector.jdbc.apply.ColumnValues.parameters;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.jdbc.apply.ColumnValues;
import io.strait.node.connector.jdbc.apply.RepeatedCascades;
import io.strait.node.connector.jdbc.apply.SqlTarget;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A replicat's session on PostgreSQL, which writes sets of rows with COPY and arrays. */
public final class PostgresTarget extends SqlTarget {
  private final Access access;
  private final ApplySettings settings;
  private final PostgresWriteSession writing;
  private final JdbcSession session;

  /** The statements that put them back. */
  private final List<String> suspendedChecks = new ArrayList<>();

  public PostgresTarget(Access access, ApplySettings settings) {
    this(new PostgresWriteSession(access, settings), access, settings, newClaim());
  }

  private PostgresTarget(
      PostgresWriteSession writing, Access access, ApplySettings settings, long claim) {
    super(writing, new PostgresOwnTables(writing), access.owner(), claim);
    this.writing = writing;
    this.settings = settings;
    this.access = access;
    session = writing.session();
  }

  @Override
  public TargetNames names() {
    return new PostgresNames(session);
  }

  @Override
  public TableWriter open(
      TableDefinition source, TableName table, @Nullable TableDefinition earlier) {
    return writing.open(source, table, earlier);
  }

  @Override
  public Cascading cascading() {
    return Cascading.REPEATED;
  }

  @Override
  public Consumer<Entry.RowChange> repeater(TableDefinition parent, List<Cascade> setOff) {
    return new RepeatedCascades(
        writing,
        Types.OTHER,
        writing.read(PostgresTables::holdsUnicode),
        parent,
        setOff,
        writing::describe);
  }

  @Override
  public Optional<Table> describe(TableName table) {
    return Optional.of(writing.describe(table));
  }

  @Override
  public Optional<Found> lookup(String statement, List<@Nullable String> values) {
    return UserQuery.run(writing, statement, values);
  }

  @Override
  public Function<List<@Nullable String>, Optional<Found>> routine(
      String name, List<String> parameters) {
    String call = UserQuery.callOf(writing, name, parameters);
    return values -> lookup(call, values);
  }

  @Override
  public boolean isEmpty(TableName table) {
    return session.call(open -> Emptying.isEmpty(open, table));
  }

  @Override
  public void truncate(List<TableName> tables) {
    new Emptying(writing).empty(tables);
  }

  @Override
  public void deleteAll(List<TableName> tables) {
    new Emptying(writing).deleteAll(tables);
  }

  @Override
  public void suspendUnvalidatedChecks(List<TableName> tables) {
    String query =
        """
      select format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(k.oid))
      from pg_constraint k join pg_class c on c.oid = conrelid
      where contype in ('c', 'n') and not convalidated and coninhcount = 0 and pg_has_role(relowner, 'usage')
        and conrelid in (select t from unnest(?::text[]::regclass[]) t
                         union select pg_partition_ancestors(t) from unnest(?::text[]::regclass[]) t)""";
    String[] names = tables.stream().map(Quote::table).toArray(String[]::new);
    for (Map.Entry<String, String> check :
        session.call(
            open ->
                Sql.list(
                    open,
                    query,
                    row -> Map.entry(row.getString(1), row.getString(2)),
                    names,
                    names))) {
      writing.alter(List.of(check.getKey()));
      suspendedChecks.add(check.getValue());
    }
  }

  @Override
  public void commitLoad(List<TableState> states) {
    if (!suspendedChecks.isEmpty()) {
      writing.alter(List.copyOf(suspendedChecks));
      suspendedChecks.clear();
    }
    super.commitLoad(states);
  }

  @Override
  public void rollback() {
    suspendedChecks.clear();
    super.rollback();
  }

  @Override
  public SchemaEditor schema() {
    return new PostgresSchemaEditor(access, writing, settings.foldsNames());
  }

  @Override
  public void mark() {
    writing.mark();
  }

  @Override
  public void undo() {
    writing.undo();
  }

  /** One round trip, which reads the tables' versions too. Loads share the lock. */
  @Override
  protected boolean fence(ColumnValues changed, ColumnValues row) {
    ColumnValues written = ColumnValues.of("names", writing.writtenNames());
    String statement =
        changed.isEmpty()
            ? "select "
                + TargetTable.VERSION_OF
                + " from strait.checkpoint"
                + row.asWhere()
                + " for share"
            : "update strait.checkpoint"
                + changed.asSet()
                + ", applied_at = now()"
                + row.asWhere()
                + " returning "
                + TargetTable.VERSION_OF;
    Object[] values =
        changed.isEmpty() ? parameters(written, row) : parameters(changed, row, written);
    Optional<Long> versions =
        writing.keep(open -> Sql.first(open, statement, found -> found.getLong(1), values));
    versions.ifPresent(writing::checkWritersStillFit);
    return versions.isPresent();
  }

  @Override
  public List<SequenceValue> follow(List<SequenceValue> values, Consumer<String> notes) {
    return new SequenceSetter(writing).follow(values, notes);
  }

  @Override
  public boolean countsKeysOf(String engine) {
    return !engine.equals(PostgresTypes.ENGINE);
  }

  @Override
  public OptionalLong highestCounted(SequenceValue.Use column) {
    return new SequenceSetter(writing).highestOf(column);
  }

  @Override
  public void checkWritersStillFit() {
    writing.checkWritersStillFit();
  }

  @Override
  public LoadTarget another() {
    return new PostgresTarget(new PostgresWriteSession(access, settings), access, settings, claim);
  }

  @Override
  public Set<TableName> mustBeLoadedBefore(TableName table) {
    String query =
        """
        select nspname, relname from pg_constraint join pg_class c on c.oid = confrelid
          join pg_namespace n on n.oid = relnamespace
        where conrelid = ?::regclass and confrelid <> conrelid""";
    return writing.isReplica()
        ? Set.of()
        : Set.copyOf(
            session.call(
                open ->
                    Sql.list(
                        open,
                        query,
                        row -> new TableName(row.getString(1), row.getString(2)),
                        Quote.table(table))));
  }

  @Override
  public void finishTable(TableName table, List<TableState> meanwhile) {
    writing.write(open -> PostgresOwnTables.takeDeferred(open, table)).forEach(writing::execute);
    // An application that starts here would otherwise plan its first queries blind.
    // A partition has no table of its own if its rows are written through its parent.
    if (writing.write(open -> PostgresCatalog.exists(open, table))) {
      writing.execute("analyze " + Quote.table(table));
    }
  }
}
