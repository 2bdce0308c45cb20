package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.ApplySettings;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A replicat's session on a target that is written through plain JDBC. Nothing that commits by
 * itself, as DDL and TRUNCATE do, runs while rows are waiting for their checkpoint.
 */
public final class JdbcTarget extends SqlTarget {
  private static final String MARK = "PART";
  private static final String CALL = "ROUTINE";

  private final Access access;
  private final ApplySettings settings;
  private final Dialect.Kind kind;
  private final BiConsumer<TargetSession, TableName> columnsAltered;
  private final TargetSession writing;
  private final TargetCatalog catalog;
  private final OpenTables tables;
  private final OwnTables ownTables;
  private final JdbcSchemaEditor editor;

  /** {@code columnsAltered} is called after such DDL, in its session, and perhaps twice. */
  public JdbcTarget(
      Access access,
      ApplySettings settings,
      Dialect.Kind kind,
      BiConsumer<TargetSession, TableName> columnsAltered) {
    this(new TargetSession(access, kind), access, settings, kind, columnsAltered, newClaim());
  }

  private JdbcTarget(
      TargetSession writing,
      Access access,
      ApplySettings settings,
      Dialect.Kind kind,
      BiConsumer<TargetSession, TableName> columnsAltered,
      long claim) {
    super(writing, new OwnTables(writing), access.owner(), claim);
    this.writing = writing;
    this.columnsAltered = columnsAltered;
    this.access = access;
    this.settings = settings;
    this.kind = kind;
    try {
      catalog = new TargetCatalog(writing);
      ownTables = new OwnTables(writing);
      tables = new OpenTables(writing, catalog, ownTables, settings.firesTriggers());
      editor =
          new JdbcSchemaEditor(
              writing,
              catalog,
              ownTables,
              access.owner(),
              settings.tagOrDefault(),
              this::besideDdl,
              columnsAltered);
    } catch (RuntimeException e) {
      writing.close();
      throw e;
    }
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
  public Function<List<@Nullable String>, Optional<Found>> routine(
      String name, List<String> parameters) {
    UserRoutine routine = writing.write(open -> new UserRoutine(open, name, parameters));
    return values ->
        writing.attempt(
            () -> {
              writing.mark(CALL);
              Optional<Found> found = writing.write(open -> routine.call(open, values));
              requireUncommitted(name);
              return found;
            });
  }

  /** A commit ends every savepoint, and would part rows from their checkpoint. */
  private void requireUncommitted(String routine) {
    try {
      writing.dialect().release(writing.vendor().quote(CALL)).ifPresent(writing::execute);
    } catch (Rejection ended) {
      throw new Fault(
              Code.BAD_PARAMETERS,
              "The routine "
                  + routine
                  + " of a SQLEXEC has ended the replicat's transaction, so earlier changes of this source transaction may be committed.",
              "Take COMMIT, ROLLBACK and DDL out of the routine. Then RELOAD the tables of that transaction, and START the replicat.")
          .at("The checkpoint is before it.");
    }
  }

  @Override
  public boolean isEmpty(TableName table) {
    return catalog.isEmpty(table);
  }

  @Override
  public Cascading cascading() {
    return writing.dialect().switchesForeignKeys() ? Cascading.BY_OWN_KEYS : Cascading.REPEATED;
  }

  @Override
  public Consumer<Entry.RowChange> repeater(TableDefinition parent, List<Cascade> setOff) {
    return new RepeatedCascades(writing, Types.VARCHAR, false, parent, setOff, tables::describe);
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
    tables.ownCascades().mark();
  }

  @Override
  public void undo() {
    writing.undo(MARK);
    tables.ownCascades().undo();
  }

  @Override
  public void commit(Checkpoint reached, List<TableState> learnt) {
    editor.settle();
    super.commit(reached, learnt);
  }

  @Override
  public void commitLoad(List<TableState> states) {
    if (!states.isEmpty()) {
      editor.settle();
    }
    super.commitLoad(states);
  }

  /** The count changes the row every time, so that the log always has its tag. */
  @Override
  protected boolean fence(ColumnValues changed, ColumnValues row) {
    tables.checkStillFit();
    tables.requireCascadesConfirmed();
    ColumnValues tagged = ColumnValues.of("strait_origin", settings.tagOrDefault()).and(changed);
    String statement =
        "update "
            + ownTables.of(OwnTables.Table.CHECKPOINT)
            + tagged.asSet()
            + ", commits = commits + 1"
            + row.asWhere();
    return writing.keep(open -> Sql.update(open, statement, ColumnValues.parameters(tagged, row)))
        == 1;
  }

  @Override
  void commitFenced(ColumnValues changed, List<TableState> states) {
    super.commitFenced(changed, states);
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
      super.commitLoad(List.of());
    }
  }

  @Override
  public void rollback() {
    super.rollback();
    tables.rolledBack();
    editor.startOver();
  }

  @Override
  public void checkWritersStillFit() {
    tables.checkStillFit();
  }

  @Override
  public List<SequenceValue> follow(List<SequenceValue> values, Consumer<String> notes) {
    return writing.keep(open -> writing.dialect().follow(open, values, notes));
  }

  @Override
  public LoadTarget another() {
    return new JdbcTarget(
        new TargetSession(access, kind), access, settings, kind, columnsAltered, claim);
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
    List<String> indexes = ownTables.deferred(table);
    if (!indexes.isEmpty()) {
      super.commitLoad(meanwhile);
      for (String statement : indexes) {
        try {
          editor.execute(statement);
        } catch (Rejection rejection) {
          if (!writing.dialect().ddl().saysIndexExists(rejection.number())) {
            throw rejection;
          }
        }
      }
      ownTables.defer(table, List.of());
    }
  }
}
