package io.strait.node.replication.refit;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.apply.RowLoader;
import io.strait.node.replication.tables.DdlRunner;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.tables.TableFaults;
import io.strait.node.replication.tables.TableStates;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.DdlWords;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.SchemaDiff;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Gives each stale table its place on the target, as a reload's snapshot has it: creates, renames
 * or detaches it. It runs between two transactions, when all other tables have their names of that
 * moment too.
 */
public final class TablePlacement {
  private final Tables tables;
  private final TableStates tableStates;
  private final PendingRefits refits;
  private final TargetRenames renames;
  private final Loading.Supply supply;
  private final DdlRunner ddl;
  private final TargetRenames.Editor editor;
  private final long csn;
  private boolean changed;

  public TablePlacement(Tables tables, Loading.Supply supply, long csn) {
    this.tables = tables;
    this.supply = supply;
    this.csn = csn;
    tableStates = tables.tableStates();
    refits = new PendingRefits(tables);
    renames = new TargetRenames(tables, refits);
    ddl = new DdlRunner(supply.target().schema(), tables.map().params().ddl(), tables.run());
    editor = (from, rename, change) -> follow(from, rename, change.table());
  }

  /** Returns whether it has changed anything, after which the reload needs a new snapshot. */
  public boolean arrange(Snapshot snapshot) {
    noteUntoldChanges(snapshot);
    Set<Long> ids =
        tableStates.stale().stream()
            .filter(state -> state.needsRefit() && !state.isOfWholeParent())
            .map(TableState::sourceId)
            .collect(toSet());
    if (!ids.isEmpty()) {
      List<Entry.Ddl> atSource = snapshot.describe(ids);
      List<Entry.Ddl> described = supply.upstream().open().pass(atSource);
      described.forEach(each -> ids.remove(each.table().sourceId()));
      List.copyOf(tableStates.stale()).stream()
          .filter(state -> ids.contains(state.sourceId()))
          .forEach(this::letGo);
      described.forEach(this::rename);
      described.forEach(this::detach);
      place(described, atSource);
    }
    save();
    return changed;
  }

  /** The snapshot can show what the trail has not told, or has yet to tell. */
  private void noteUntoldChanges(Snapshot snapshot) {
    Upstream.Passage passage = supply.upstream().open();
    for (TableState state : List.copyOf(tableStates.stale())) {
      TableDefinition known = state.definition();
      TableDefinition now =
          snapshot
              .table(state.sourceId())
              .flatMap(table -> passage.outputOf(table.definition()))
              .orElse(known);
      if (known.lineage().equals(now.lineage()) && !refits.hasOtherColumns(state, now)) {
        continue;
      } else if (!tables.map().maps(now.lineage())
          && !tables.map().excludes(now.lineage())
          && tables.map().maps(known.lineage())
          && known.ancestors().isEmpty()
          && !state.isUnplaced()) {
        throw TableFaults.renamed(state, now.name(), List.of());
      }
      if (tables.map().maps(now.lineage())) {
        refits
            .placeOf(state, known)
            .filter(Destination::exists)
            .ifPresent(to -> refits.request(known, to, csn));
        if (tableStates.of(known, state.target()).filter(TableState::needsRefit).isPresent()) {
          refits.record(new Entry.Ddl(known, now, List.of()), csn);
        }
      }
    }
    save();
  }

  /** For a table that the source no longer has, or no longer sends. */
  private void letGo(TableState state) {
    if (state.isUnplaced()) {
      tableStates.learn(state.retired(), csn);
    } else {
      supply
          .target()
          .schema()
          .attachmentOf(state.target())
          .ifPresent(
              attached ->
                  follow(
                      state.target(),
                      new Alteration.Detach(attached.parent()),
                      state.definition()));
    }
  }

  private void rename(Entry.Ddl description) {
    TableDefinition table = description.table();
    for (TableState state : placed(table)) {
      Destination to =
          tables.destinations(table.lineage()).stream()
              .filter(
                  each ->
                      tableStates
                          .of(table, each.target())
                          .filter(other -> !other.equals(state))
                          .isEmpty())
              .findFirst()
              .orElse(null);
      if (to == null || !refits.hasOwnTable(state)) {
        continue;
      }
      TableName name =
          to.standsFor().equals(table.name())
              ? to.target()
              : tables.nameBeside(table, to, state.target());
      if (name.equals(state.target())) {
        continue;
      }
      Alteration.RenameTable rename = new Alteration.RenameTable(state.target(), name);
      if (DdlWords.taken(
                  new Entry.Ddl(table, table, List.of(rename)),
                  state.target(),
                  tables.map().params().ddl())
              .isEmpty()
          || !renames.rename(table, to.keptAt(state.target(), table.name()), name, editor, csn)) {
        throw TableFaults.misplaced(table.name(), state.target(), name);
      }
      save();
    }
  }

  /** Frees the bounds that another partition may need. */
  private void detach(Entry.Ddl description) {
    TableDefinition table = description.table();
    for (TableState state : placed(table)) {
      Destination to = refits.placeOf(state, table).filter(Destination::exists).orElse(null);
      if (to == null || !to.standsFor().equals(table.name())) {
        continue;
      }
      Optional<Alteration.Attach> wanted =
          Refit.attachment(description, to, tables.map(), tables.target().names());
      Optional<Alteration.Attach> actual = supply.target().schema().attachmentOf(to.target());
      if (actual.isPresent() && !actual.equals(wanted)) {
        follow(to.target(), new Alteration.Detach(actual.get().parent()), table);
      }
      if (wanted.isPresent()
          && !actual.equals(wanted)
          && ddl.editor().statements(to.target(), wanted.get(), description).isEmpty()) {
        // The target has one table for all of its new parent's rows.
        renames.discard(table, to.target(), "attached", editor, csn);
        refits.awaitPlace(table, to, csn);
      }
      save();
    }
  }

  private void place(List<Entry.Ddl> described, List<Entry.Ddl> atSource) {
    List<TableDefinition> unplaced =
        described.stream()
            .map(Entry.Ddl::table)
            .filter(table -> refits.of(table).stream().anyMatch(TableState::isUnplaced))
            .toList();
    if (unplaced.isEmpty()) {
      return;
    }
    changed = true;
    Map<TableName, Long> idsByName = new HashMap<>();
    described.forEach(each -> idsByName.put(each.table().name(), each.table().sourceId()));
    Set<Long> toCreate = new HashSet<>();
    for (TableDefinition table : unplaced) {
      for (Destination to : placeless(table)) {
        if (to.exists()
            && to.standsFor().equals(table.name())
            && tables.followsDdl()
            && !to.rule().keepsHistory()
            && (to.soleSource() || tables.isOwn(to))) {
          renames.makeRoom(table, to.target(), editor, csn);
          save();
        }
      }
      if (placeless(table).stream()
          .anyMatch(
              to ->
                  (!to.exists() || !to.standsFor().equals(table.name())) && mayCreate(table, to))) {
        table
            .lineage()
            .forEach(name -> toCreate.add(idsByName.getOrDefault(name, table.sourceId())));
      }
    }
    if (!toCreate.isEmpty()) {
      try (SourceView source = supply.source().get()) {
        if (!new TableMaker(tables.map(), supply, tables.run())
            .create(
                source,
                atSource.stream()
                    .filter(each -> toCreate.contains(each.table().sourceId()))
                    .toList(),
                tables.followsDdl())) {
          return;
        }
      }
    }
    Set<TableName> taken = new LinkedHashSet<>();
    unplaced.forEach(table -> takeOver(table, taken));
    // A partitioned table's indexes take over those of its partitions, so they come last.
    for (int i = described.size() - 1; i >= 0; i--) {
      if (toCreate.contains(described.get(i).table().sourceId())) {
        tables.destinations(described.get(i).table().lineage()).stream()
            .filter(Destination::exists)
            .forEach(to -> finish(to.target()));
      }
    }
    taken.forEach(this::finish);
  }

  private boolean mayCreate(TableDefinition table, Destination to) {
    return tables.loading().loadsAll(tables.capture())
        || (tables.followsDdl()
            && !to.rule().keepsHistory()
            && to.rule().shaping().columns() == null
            && !DdlWords.taken(
                    SchemaDiff.creationOf(table), to.target(), tables.map().params().ddl())
                .isEmpty());
  }

  private void takeOver(TableDefinition table, Set<TableName> taken) {
    List<TableState> waiting = refits.of(table).stream().filter(TableState::isUnplaced).toList();
    List<Destination> places = placeless(table);
    for (Destination to : places) {
      if (!to.exists()) {
        throw TableFaults.missing(table.name(), to.target());
      }
      List<TableState> others = tableStates.feeding(to.target());
      if (tables.target().isEmpty(to.target())) {
        // An operator who has emptied it for this table has removed the others' rows too.
        others.stream()
            .filter(
                other ->
                    !other.awaitsReload()
                        && other.definition().ancestors().isEmpty()
                        && to.standsFor().equals(table.name()))
            .forEach(other -> tableStates.learn(other.awaitingReload(csn), csn));
      } else if (!holdsOnlyOthersRows(table, to, others)) {
        throw TableFaults.notEmpty(
            table.name(),
            to.target(),
            tables
                .ownership()
                .otherProcessesAt(to.target())
                .or(() -> tables.ownership().otherSiteAt(to.target())));
      }
    }
    waiting.forEach(state -> tableStates.learn(state.retired(), csn));
    for (Destination to : places) {
      boolean refit = refits.isPossible(table, to);
      tableStates.learn(waiting.get(0).redefined(table, csn).placedAt(to.target(), refit), csn);
      if (refit && !to.standsFor().equals(table.name())) {
        TableDefinition whole = TableState.nameOnly(table, to.standsFor());
        TableState state =
            tableStates
                .of(whole, to.target())
                .orElse(TableState.awaitingReload(tables.capture(), whole, to.target(), csn));
        tableStates.learn(
            state.needsRefit() ? state : state.needingRefit(tableStates.nextTurn(), table), csn);
      }
      taken.add(to.target());
    }
  }

  private boolean holdsOnlyOthersRows(
      TableDefinition table, Destination to, List<TableState> others) {
    return (!others.isEmpty() && !tableStates.hadNamesake(table, to.target()))
        || (!to.standsFor().equals(table.name())
            && tableStates.all().stream()
                .anyMatch(
                    state ->
                        !state.isUnplaced()
                            && state.definition().ancestors().contains(to.standsFor())));
  }

  private List<Destination> placeless(TableDefinition table) {
    return tables.destinations(table.lineage()).stream()
        .filter(to -> tableStates.of(table, to.target()).stream().allMatch(TableState::isUnplaced))
        .toList();
  }

  private List<TableState> placed(TableDefinition table) {
    return refits.of(table).stream().filter(state -> !state.isUnplaced()).toList();
  }

  /** The keys that were put off until after a first load, since a refit may alter them. */
  private void finish(TableName table) {
    try {
      supply.target().finishTable(table, List.of());
    } catch (Rejection rejection) {
      throw RowLoader.refused(table, rejection);
    }
    supply.target().commitLoad(List.of());
  }

  private void follow(TableName name, Alteration alteration, TableDefinition table) {
    Entry.Ddl change = new Entry.Ddl(table, table, List.of(alteration));
    if (ddl.follow(name, alteration, change, Position.format(csn)) == SchemaEditor.Outcome.DONE) {
      changed = true;
      tables
          .run()
          .note("Applied " + DdlWords.text(alteration, name) + " at " + Position.format(csn) + ".");
    }
  }

  private void save() {
    changed |= !tableStates.isAllSaved();
    if (changed) {
      tableStates.save(supply.target());
    }
  }
}
