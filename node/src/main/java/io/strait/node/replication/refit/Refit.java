package io.strait.node.replication.refit;

import io.strait.node.replication.tables.DdlRunner;
import io.strait.node.replication.tables.SafeAlterations;
import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.DdlWords;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes one emptied table of the target fit the source's description of it. The table itself stays,
 * with its views and grants, and so does all that the source has not changed: the operator's own
 * columns, types and indexes.
 */
public final class Refit {
  private static final String PLACE = "a reload";

  private final LoadTarget session;
  private final DdlRunner ddl;
  private final TableMap map;
  private final Destination to;
  private final Entry.Ddl wanted;
  private final TableDefinition table;
  private final TableHistory history;
  private final Set<String> changed;
  private final Run run;

  /** {@code states} are those of all the source tables whose rows the target's table has had. */
  public Refit(
      LoadTarget session,
      SchemaEditor editor,
      TableMap map,
      Upstream upstream,
      Destination to,
      Entry.Ddl wanted,
      List<TableState> states,
      Run run) {
    this.session = session;
    this.map = map;
    this.to = to;
    this.wanted = wanted;
    this.run = run;
    table = wanted.table();
    ddl = new DdlRunner(editor, map.params().ddl(), run);
    history = new TableHistory(states, wanted, upstream);
    changed = history.changedColumns();
  }

  /** Where the described table belongs on the target, if it is a partition. */
  static Optional<Alteration.Attach> attachment(
      Entry.Ddl description, Destination to, TableMap map, TargetNames names) {
    return all(description, Alteration.Attach.class)
        .findFirst()
        .flatMap(
            attach ->
                map.parentOf(description.table(), to.rule(), names)
                    .map(parent -> new Alteration.Attach(parent, attach.bound())));
  }

  static Alteration.AddIndex described(Table.Index index) {
    return new Alteration.AddIndex(
        index.name(),
        index.role() != Table.Index.Role.PLAIN,
        "btree",
        index.columns().stream()
            .map(column -> new Alteration.AddIndex.Part(column, false, false))
            .toList(),
        true);
  }

  public void run() {
    fitTypes();
    dropIndexes();
    // A partition has its columns from its parent, which was refitted before it.
    if (session.schema().attachmentOf(to.target()).isEmpty()) {
      fitColumns();
    }
    fitConstraints();
    all(wanted, Alteration.SetRowSecurity.class).forEach(this::require);
    attachment(wanted, to, map, session.names()).ifPresent(this::require);
  }

  private void fitColumns() {
    dropFormulas();
    renameByPlace();
    table.columns().stream().filter(column -> !column.generated()).forEach(this::fit);
    for (Table.Field field : shape().fields()) {
      if (history.hasHad(field.name()) && source(field.name()).isEmpty()) {
        drop(field.name());
      }
    }
    table.columns().stream().filter(Column::generated).forEach(this::fit);
  }

  private void fitTypes() {
    for (Alteration type : wanted.alterations()) {
      if (type instanceof Alteration.SetLabels
          || (type instanceof Alteration.CreateType && isChanged(type))) {
        // Only a column that is added or retyped needs a type that the target lacks.
        Alteration use =
            isChanged(type)
                ? new Alteration.AddColumn(table.columns().get(0), null)
                : new Alteration.Rewritten();
        follow(type, new Entry.Ddl(table, table, List.of(type, use)), true);
      }
    }
  }

  private void dropIndexes() {
    for (Alteration lost : history.lost()) {
      if (lost instanceof Alteration.AddIndex index) {
        require(new Alteration.DropIndex(index));
      } else if (lost instanceof Alteration.SetForeignKey key) {
        require(key.dropped());
      }
    }
    for (Table.Index index : shape().uniqueIndexes()) {
      boolean stays =
          all(wanted, Alteration.AddIndex.class)
                  .anyMatch(each -> each.unique() && hasSameColumns(index, each.columns()))
              || hasSameColumns(index, table.key());
      if (index.role() == Table.Index.Role.UNIQUE
          && !stays
          && index.columns().stream().anyMatch(changed::contains)) {
        require(new Alteration.DropIndex(described(index)));
      }
    }
    if (history.hasOtherKey()
        && shape().indexes().stream()
            .noneMatch(
                index ->
                    index.role() == Table.Index.Role.PRIMARY
                        && hasSameColumns(index, table.key()))) {
      attempt(new Alteration.SetKey(List.of(), false));
    }
  }

  /** A formula keeps its inputs from being changed, so it goes first and comes back last. */
  private void dropFormulas() {
    List<Table.Field> lastFirst = new ArrayList<>(shape().fields());
    Collections.reverse(lastFirst);
    for (Table.Field field : lastFirst) {
      Optional<Column> column = source(field.name());
      Optional<Alteration.Generate> formula = formulaOf(field.name());
      boolean isChanged =
          changed.contains(field.name()) || formula.filter(this::isChanged).isPresent();
      boolean computed = column.filter(Column::generated).isPresent();
      if (!isChanged || !history.hasHad(field.name()) || !(field.generated() || computed)) {
        continue;
      }
      if (field.generated() && formula.filter(each -> each.formula().isEmpty()).isPresent()) {
        // Only the operator could make such a column again.
        attempt(new Alteration.Generate(field.name(), List.of(), List.of(), true));
      } else {
        drop(field.name());
      }
    }
  }

  /** A column of the partition key cannot be dropped, on the source either, so it was renamed. */
  private void renameByPlace() {
    List<String> key =
        all(wanted, Alteration.PartitionBy.class).flatMap(by -> by.columns().stream()).toList();
    for (TableDefinition version : history.versions()) {
      for (int i = 0;
          version.columns().size() == table.columns().size() && i < table.columns().size();
          i++) {
        Column was = version.columns().get(i);
        Column now = table.columns().get(i);
        if (key.contains(now.name())
            && source(was.name()).isEmpty()
            && was.type().equals(now.type())
            && shape().field(now.name()).isEmpty()) {
          attempt(new Alteration.RenameColumn(was.name(), now.name()));
        }
      }
    }
  }

  private void fit(Column column) {
    if (!changed.contains(column.name())) {
      return;
    } else if (shape().field(column.name()).isPresent()) {
      if (retype(column)) {
        return;
      }
      drop(column.name());
    } else if (to.rule().shaping().columns() != null
        && !history.isNew(column.name())
        && !column.generated()) {
      return; // the operator has left it out
    }
    require(new Alteration.AddColumn(column, null));
    formulaOf(column.name())
        .filter(any -> !history.hasLostFormula(column.name()))
        .ifPresent(this::attempt);
  }

  /**
   * The editor keeps a type that no earlier column accounts for. Returns false if it is refused.
   */
  private boolean retype(Column column) {
    Set<String> names = history.namesOf(column.name());
    for (TableDefinition version : history.versions()) {
      for (Column was : version.columns()) {
        if (names.contains(was.name()) && was.generated() == column.generated()) {
          Alteration retype = new Alteration.RetypeColumn(was.named(column.name()), column);
          Entry.Ddl change =
              changeFor(
                  retype,
                  version.with(
                      version.columns().stream()
                          .map(
                              each ->
                                  each.equals(was)
                                      ? was.named(column.name())
                                      : each.name().equals(column.name())
                                          ? each.named(was.name())
                                          : each)
                          .toList(),
                      version.key()));
          if (!follow(retype, change, true)) {
            attempt(new Alteration.SetDefault(column.name(), Alteration.SetDefault.Kind.NONE, ""));
            // Rows that are still there are the operator's, so their column is not made anew.
            if (!follow(retype, change, session.isEmpty(to.target()))) {
              return false;
            }
          }
        }
      }
    }
    return true;
  }

  /** Some targets would only take the column out of an index, which then refuses more rows. */
  private void drop(String column) {
    changed.add(column);
    for (Table.Index index : shape().indexes()) {
      if (SubstituteNames.find(column, index.columns()).isPresent()) {
        attempt(
            index.role() == Table.Index.Role.PRIMARY
                ? new Alteration.SetKey(List.of(), false)
                : new Alteration.DropIndex(described(index)));
      }
    }
    require(new Alteration.DropColumn(column));
  }

  private void fitConstraints() {
    for (Column column : table.columns()) {
      String name = column.name();
      if (changed.contains(name) && history.tellsConstraints()) {
        attempt(
            all(wanted, Alteration.SetDefault.class)
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(new Alteration.SetDefault(name, Alteration.SetDefault.Kind.NONE, "")));
        attempt(
            new Alteration.SetNotNull(
                name,
                table.key().contains(name)
                    || wanted.alterations().contains(new Alteration.SetNotNull(name, true))));
        all(wanted, Alteration.SetCollation.class)
            .filter(each -> each.name().equals(name))
            .forEach(this::attempt);
      }
    }
    if (table.key().stream().anyMatch(changed::contains)) {
      attempt(
          all(wanted, Alteration.SetKey.class)
              .findFirst()
              .orElse(new Alteration.SetKey(table.key(), false)));
    }
    all(wanted, Alteration.AddIndex.class).filter(this::isChanged).forEach(this::attempt);
    all(wanted, Alteration.SetForeignKey.class)
        .flatMap(key -> map.withTargetOf(key, session.names()).stream())
        .forEach(this::attempt);
  }

  /** For what the rows are right without. A default that the source computes stays as it is. */
  private void attempt(Alteration alteration) {
    if (!(alteration instanceof Alteration.SetDefault set
        && set.kind() == Alteration.SetDefault.Kind.EXPRESSION)) {
      follow(alteration, changeFor(alteration, table), true);
    }
  }

  private void require(Alteration alteration) {
    follow(alteration, changeFor(alteration, table), false);
  }

  /** Returns false if the target has refused it. */
  private boolean follow(Alteration alteration, Entry.Ddl change, boolean mayFail) {
    if (!DdlWords.taken(change, to.target(), map.params().ddl()).contains(alteration)) {
      return true;
    }
    List<Rejection> refusals = new ArrayList<>();
    SafeAlterations.of(alteration, change, to.rule(), true)
        .ifPresent(
            safe -> {
              SchemaEditor.Outcome outcome =
                  ddl.follow(
                      to.target(),
                      safe,
                      change,
                      PLACE,
                      refusal -> mayFail && refusals.add(refusal));
              if (outcome == SchemaEditor.Outcome.DONE && SafeAlterations.changesColumns(safe)) {
                run.note("Applied " + DdlWords.text(safe, to.target()) + " for its reload.");
              }
            });
    if (!refusals.isEmpty() && !SafeAlterations.changesColumns(alteration)) {
      run.note(
          Fault.sentence(
              "The target refused "
                  + DdlWords.text(alteration, to.target())
                  + " for its reload, which goes on without that: "
                  + refusals.get(0).getMessage()));
    }
    return refusals.isEmpty();
  }

  /** The editor finds a generated column's formula beside it. */
  private Entry.Ddl changeFor(Alteration alteration, TableDefinition before) {
    return new Entry.Ddl(
        before,
        table,
        Stream.concat(Stream.of(alteration), all(wanted, Alteration.Generate.class)).toList());
  }

  private boolean isChanged(Alteration alteration) {
    return alteration.columns().stream().anyMatch(changed::contains);
  }

  private Optional<Alteration.Generate> formulaOf(String column) {
    return all(wanted, Alteration.Generate.class)
        .filter(each -> SubstituteNames.match(each.name(), column))
        .findFirst();
  }

  private Optional<Column> source(String column) {
    return ColumnNames.counterpart(column, table.columns()).stream()
        .mapToObj(table.columns()::get)
        .findFirst();
  }

  private Table shape() {
    return session.describe(to.target()).orElseThrow();
  }

  private static boolean hasSameColumns(Table.Index index, List<String> columns) {
    return index.columns().size() == columns.size()
        && columns.stream()
            .allMatch(column -> SubstituteNames.find(column, index.columns()).isPresent());
  }

  private static <T extends Alteration> Stream<T> all(Entry.Ddl change, Class<T> kind) {
    return change.alterations().stream().filter(kind::isInstance).map(kind::cast);
  }
}
