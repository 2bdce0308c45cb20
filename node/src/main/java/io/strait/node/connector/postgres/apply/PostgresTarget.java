package io.strait.node.connector.postgres.apply;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One session of a replicat on a PostgreSQL target: the one that applies, or one that loads. */
public final class PostgresTarget implements Target, LoadTarget {
  private static final String MARK = "part";

  private final Access access;
  private final ApplySettings settings;
  private final CheckpointStore books;
  private final TargetSession writing;
  private final Session session;
  private boolean marked;

  public PostgresTarget(Access access, ApplySettings settings) {
    this(access, settings, new CheckpointStore(access.owner()));
  }

  private PostgresTarget(Access access, ApplySettings settings, CheckpointStore books) {
    this.settings = settings;
    this.access = access;
    this.books = books;
    writing = new TargetSession(access, settings);
    session = writing.session();
  }

  @Override
  public Claim claim() {
    session.endSessionsThrough(access.owner().epoch());
    return session.transact(
        open -> {
          CheckpointStore.create(open);
          return books.claim(open);
        });
  }

  @Override
  public List<TableState> tableStates() {
    return session.call(books::states);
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
  public Optional<Table> describe(TableName table) {
    return Optional.of(writing.describe(table));
  }

  @Override
  public Optional<Found> lookup(String statement, List<@Nullable String> values) {
    return UserQuery.run(writing, statement, values);
  }

  @Override
  public boolean isEmpty(TableName table) {
    return session.call(open -> Emptying.isEmpty(open, table));
  }

  @Override
  public List<Owner> otherWritersOf(TableName table) {
    return session.call(open -> books.otherWritersOf(open, table));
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
  public SchemaEditor schema() {
    return new PostgresSchemaEditor(access, writing);
  }

  @Override
  public void mark() {
    writing.execute((marked ? "release " + MARK + "; " : "") + "savepoint " + MARK);
    marked = true;
  }

  @Override
  public void undo() {
    writing.undoTo(MARK);
  }

  @Override
  public void commit(Checkpoint reached, List<TableState> learnt) {
    commit(learnt, open -> books.advance(open, reached, writing.writtenNames()));
  }

  @Override
  public void commitLoad(List<TableState> states) {
    commit(states, open -> books.hold(open, writing.writtenNames()));
  }

  /** The rows written hold their tables' locks, so what the fence reads stays true to the end. */
  private void commit(List<TableState> states, Sql.Work<Long> fence) {
    long versions =
        session.call(
            open -> {
              open.setAutoCommit(false);
              books.save(open, states);
              return fence.run(open);
            });
    writing.checkWritersStillFit(versions);
    marked = false;
    writing.commit();
  }

  @Override
  public void rollback() {
    marked = false;
    writing.rollback();
  }

  @Override
  public void checkWritersStillFit() {
    writing.checkWritersStillFit(
        session.call(
            open ->
                Sql.number(
                    open, "select " + TargetTable.VERSION_OF, (Object) writing.writtenNames())));
  }

  @Override
  public LoadTarget another() {
    return new PostgresTarget(access, settings, books);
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
    writing.write(open -> CheckpointStore.takeDeferred(open, table)).forEach(writing::execute);
  }

  @Override
  public void forget(List<TableState> states) {
    states.forEach(state -> writing.write(open -> books.forget(open, state)));
  }

  @Override
  public void markLoaded(String loadedFor) {
    writing.write(open -> books.markLoaded(open, loadedFor));
  }

  @Override
  public void close() {
    session.close();
  }
}
