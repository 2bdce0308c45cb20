package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.ApplySettings;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.security.SecureRandom;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One session of a replicat on MySQL, MariaDB, Oracle or SQL Server: the one that applies, or one
 * that loads.
 *
 * <p>Invariant: rows commit only together with an update of the checkpoint's row under this claim.
 * So nothing that commits by itself, as DDL and TRUNCATE do, runs while rows are waiting.
 */
public final class JdbcTarget implements Target, LoadTarget {

  private static final String MARK = "PART";

  private final Access access;
  private final ApplySettings settings;
  private final Dialect.Kind kind;
  private final BiConsumer<TargetSession, TableName> columnsAltered;
  private final long claim;
  private final TargetSession writing;
  private final TargetCatalog catalog;
  private final OpenTables tables;
  private final OwnTables books;
  private final CheckpointStore ledger;
  private final JdbcSchemaEditor editor;

  /** {@code columnsAltered} is called after such DDL, in its session, and perhaps twice. */
  public JdbcTarget(
      Access access,
      ApplySettings settings,
      Dialect.Kind kind,
      BiConsumer<TargetSession, TableName> columnsAltered) {
    this(access, settings, kind, columnsAltered, new SecureRandom().nextLong());
  }

  private JdbcTarget(
      Access access,
      ApplySettings settings,
      Dialect.Kind kind,
      BiConsumer<TargetSession, TableName> columnsAltered,
      long claim) {
    this.columnsAltered = columnsAltered;
    this.access = access;
    this.settings = settings;
    this.kind = kind;
    this.claim = claim;
    writing = new TargetSession(access, kind);
    try {
      String tag = settings.tagOrDefault();
      catalog = new TargetCatalog(writing);
      books = new OwnTables(writing, catalog);
      tables = new OpenTables(writing, catalog, books, settings.firesTriggers());
      ledger = new CheckpointStore(writing, books, access.owner(), tag, claim);
      editor =
          new JdbcSchemaEditor(
              writing, catalog, books, access.owner(), tag, this::besideDdl, columnsAltered);
    } catch (RuntimeException e) {
      writing.close();
      throw e;
    }
  }

  @Override
  public Claim claim() {
    writing.endEarlierSessions(access.owner().epoch());
    books.create();
    return ledger.claim();
  }

  @Override
  public List<TableState> tableStates() {
    return ledger.states();
  }

  @Override
  public TargetNames names() {
    return catalog;
  }

  @Override
  public SchemaEditor schema() {
    return editor;
  }

  @Override
  public Optional<Table> describe(TableName table) {
    return Optional.of(tables.describe(table));
  }

  @Override
  public TableWriter open(
      TableDefinition source, TableName table, @Nullable TableDefinition earlier) {
    return tables.open(source, table, earlier);
  }

  @Override
  public Optional<Found> lookup(String statement, List<@Nullable String> values) {
    return writing.attempt(
        () -> writing.write(open -> UserQuery.firstRow(open, statement, values)));
  }

  @Override
  public boolean isEmpty(TableName table) {
    return catalog.isEmpty(table);
  }

  @Override
  public List<Owner> otherWritersOf(TableName table) {
    return ledger.otherWritersOf(table);
  }

  @Override
  public boolean runsCascades() {
    return writing.dialect().switchesForeignKeys();
  }

  @Override
  public void truncate(List<TableName> names) {
    tables.truncated();
    tables.empty(names);
  }

  @Override
  public void deleteAll(List<TableName> names) {
    tables.empty(names);
  }

  @Override
  public void mark() {
    writing.mark(MARK);
  }

  @Override
  public void undo() {
    writing.undo(MARK);
  }

  @Override
  public void commit(Checkpoint reached, List<TableState> learnt) {
    editor.settle();
    commit(learnt, () -> ledger.advance(reached));
  }

  @Override
  public void commitLoad(List<TableState> states) {
    if (!states.isEmpty()) {
      editor.settle();
    }
    commit(states, ledger::hold);
  }

  /** The rows written hold their tables' locks, so what is checked stays true to the end. */
  private void commit(List<TableState> states, Runnable fence) {
    tables.checkStillFit();
    fence.run();
    states.forEach(ledger::save);
    writing.commit();
    tables.committed();
  }

  /** DDL that commits by itself cannot be fenced, but the commits before and after it are. */
  private void besideDdl() {
    if (!editor.commitsByItself()) {
      tables.altering();
    } else if (tables.holdsRows()) {
      throw new Rejection(
          Code.TARGET_TABLE_REFUSED, "here it would commit rows that must still wait");
    } else {
      commit(List.of(), ledger::hold);
    }
  }

  @Override
  public void rollback() {
    writing.rollback();
    tables.rolledBack();
    editor.startOver();
  }

  @Override
  public void checkWritersStillFit() {
    tables.checkStillFit();
  }

  @Override
  public LoadTarget another() {
    return new JdbcTarget(access, settings, kind, columnsAltered, claim);
  }

  @Override
  public Set<TableName> mustBeLoadedBefore(TableName table) {
    if (writing.dialect().switchesForeignKeys()) {
      return Set.of();
    }
    // The load knows a table by the name that it maps to, which can be the stored one in lower
    // case.
    TargetTable stored = catalog.read(table);
    return stored.outgoing().stream()
        .map(Table.ForeignKey::parent)
        .filter(parent -> !parent.equals(stored.name()))
        .flatMap(
            parent ->
                Stream.of(
                    parent, new TableName(table.schema(), parent.name().toLowerCase(Locale.ROOT))))
        .collect(toSet());
  }

  /**
   * The table is still the load's own, so its rows can be committed ahead of its snapshot position.
   */
  @Override
  public void finishTable(TableName table, List<TableState> meanwhile) {
    List<String> indexes = books.deferred(table);
    if (!indexes.isEmpty()) {
      commit(meanwhile, ledger::hold);
      for (String statement : indexes) {
        try {
          editor.execute(statement);
        } catch (Rejection rejection) {
          if (!writing.dialect().ddl().saysIndexExists(rejection.number())) {
            throw rejection;
          }
        }
      }
      books.defer(table, List.of());
    }
  }

  @Override
  public void forget(List<TableState> states) {
    states.forEach(ledger::forget);
  }

  @Override
  public void markLoaded(String loadedFor) {
    ledger.markLoaded(loadedFor);
  }

  @Override
  public void close() {
    writing.close();
  }
}
