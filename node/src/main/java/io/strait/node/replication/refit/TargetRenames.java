package io.strait.node.replication.refit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.replication.tables.TableStates;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Table;
import io.strait.node.support.run.Phase;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Renames the target's tables, and moves their states with them.
 *
 * <p>Where DDL commits by itself, a crash can leave a table renamed and its state not. So each step
 * finds from the catalog whether it has been made, and moves the states either way.
 */
public final class TargetRenames {
  /** In bytes of UTF-8, what every engine takes beside the suffix of a table that is set aside. */
  private static final int LONGEST_STEM = 32;

  /** Runs one rename on the target. */
  public interface Editor {
    void rename(TableName from, Alteration.RenameTable rename, Entry.Ddl change);
  }

  private record Departure(TableDefinition table, long commitMicros) {}

  /** A new table joins a capture that has no event triggers some seconds after it took its name. */
  private static final long REPLACED_WITHIN_MICROS = TimeUnit.MINUTES.toMicros(1);

  private final Tables tables;
  private final TableStates tableStates;
  private final PendingRefits refits;

  /** What has become of the tables that gave up these names at {@link #vacatedAt}. */
  private final Map<TableName, TableName> vacated = new HashMap<>();

  private long vacatedAt;

  /** By the source's names that they have given up. */
  private final Map<TableName, Departure> departures = new HashMap<>();

  public TargetRenames(Tables tables, PendingRefits refits) {
    this.tables = tables;
    this.refits = refits;
    tableStates = tables.tableStates();
  }

  /** Gives a source table's copy this name. Returns false if the target has kept the old one. */
  public boolean rename(
      TableDefinition table, Destination from, TableName name, Editor editor, long csn) {
    boolean isThere = exists(from.target());
    if (isThere) {
      vacate(table, name, editor, csn);
    } else if (exists(asideName(name))) {
      makeRoom(table, name, editor, csn);
    }
    TableName predecessor = vacatedAt == csn ? vacated.get(name) : null;
    if (predecessor != null
        && isThere
        && !exists(name)
        && keepsItsPlace(predecessor, name, table, from, editor, csn)) {
      return true;
    } else if (!run(table, from.target(), name, editor, csn)) {
      return false;
    }
    tableStates.move(from.target(), name, csn);
    return true;
  }

  /**
   * Sets aside the copy of another source table that has this name: one that was dropped, or whose
   * own rename is yet to be followed. It keeps its rows and its state.
   */
  public void makeRoom(TableDefinition table, TableName name, Editor editor, long csn) {
    List<TableState> holders = tableStates.feeding(name);
    if (!tableStates.of(table, name).stream().allMatch(TableState::isUnplaced)
        || !(tableStates.hadNamesake(table, name)
            || (!holders.isEmpty() && holders.stream().allMatch(this::isDisplaced)))
        || tables.ownership().otherProcessesAt(name).isPresent()) {
      return;
    }
    TableName aside = asideName(name);
    for (TableState holder : holders) {
      // The trail has no rename for what a load has brought, and partitions find their parent by
      // its name.
      if (holder.since() > csn
          || !holder.definition().ancestors().isEmpty()
          || hasPartitions(holder)) {
        refits
            .placeOf(holder, holder.definition())
            .filter(Destination::exists)
            .ifPresent(to -> refits.request(holder.definition(), to, csn));
      }
    }
    if (exists(aside) || run(table, name, aside, editor, csn)) {
      tableStates
          .feeding(name)
          .forEach(
              state ->
                  tableStates.replace(
                      state,
                      state.needsRefit() ? state.movedTo(aside) : state.setAside(aside),
                      csn));
    }
  }

  /** The source has dropped or renamed this table. */
  public void noteDeparture(TableDefinition table, Entry.Begin transaction) {
    departures
        .values()
        .removeIf(old -> transaction.commitMicros() - old.commitMicros() > REPLACED_WITHIN_MICROS);
    departures.put(table.name(), new Departure(table, transaction.commitMicros()));
  }

  /**
   * For a shadow table that was not captured before it took a table's name. If that one's copy has
   * views or grants, it is refitted as the new table. Returns false if the new one needs its own.
   */
  public boolean replaces(
      TableDefinition table, Destination to, Editor editor, Entry.Begin transaction) {
    long csn = transaction.csn();
    TableState state =
        Optional.ofNullable(departures.get(table.name()))
            .filter(
                old ->
                    transaction.commitMicros() - old.commitMicros() <= REPLACED_WITHIN_MICROS
                        && old.table().sourceId() != table.sourceId())
            .map(old -> List.copyOf(tableStates.of(old.table())))
            .filter(
                states ->
                    states.size() == 1
                        && tableStates.feeding(states.get(0).target()).equals(states))
            .map(states -> states.get(0))
            .orElse(null);
    if (state == null
        || (exists(to.target()) && !state.target().equals(to.target()))
        || !tables.target().schema().hasDependents(state.target(), null)
        || !refits.isPossible(
            state.definition(), to.keptAt(state.target(), state.definition().name()))) {
      return false;
    }
    List<Entry.Ddl> history = history(state, state.target());
    if (!state.target().equals(to.target())
        && !run(table, state.target(), to.target(), editor, csn)) {
      return false;
    }
    tableStates.learn(state.retired(), csn);
    if (!state.definition().name().equals(table.name())) {
      tables
          .destinations(state.definition().lineage())
          .forEach(its -> refits.awaitPlace(state.definition(), its, csn));
    }
    tables.run().gauge().enter(Phase.LOADING);
    tableStates.learn(
        inheriting(
            TableState.awaitingReload(tables.capture(), table, to.target(), csn),
            to.target(),
            history),
        csn);
    tables
        .run()
        .note(
            "Table "
                + to.target()
                + " keeps its views and grants, and is reloaded from the table that has taken its name on the source.");
    return true;
  }

  /** As {@link #makeRoom}, and also of an empty table that a second strait replicate has made. */
  public void vacate(TableDefinition table, TableName name, Editor editor, long csn) {
    makeRoom(table, name, editor, csn);
    if (tables.loading().loadsAll(tables.capture())
        && tableStates.feeding(name).isEmpty()
        && exists(name)
        && tables.target().isEmpty(name)) {
      discard(table, name, "unused", editor, csn);
    }
  }

  /** Sets aside a table that no source table feeds any more. */
  public void discard(TableDefinition table, TableName name, String why, Editor editor, long csn) {
    if (run(table, name, suffixed(name, why, csn, table.sourceId()), editor, csn)) {
      vacated.remove(name);
      tableStates.feeding(name).forEach(state -> tableStates.learn(state.retired(), csn));
    }
  }

  /**
   * An online schema change swaps a shadow table in. If views or grants would follow the old table
   * out, that one keeps the name, and the two are refitted and reloaded as each other.
   */
  private boolean keepsItsPlace(
      TableName predecessor,
      TableName name,
      TableDefinition table,
      Destination from,
      Editor editor,
      long csn) {
    List<TableState> states = tableStates.feeding(predecessor);
    if (predecessor.equals(from.target())
        || states.size() != 1
        || !tables.target().schema().hasDependents(predecessor, from.target())) {
      return false;
    }
    TableDefinition old = states.get(0).definition();
    Destination itsPlace = from.keptAt(predecessor, old.name());
    TableDefinition shadow =
        tableStates.of(table, from.target()).map(TableState::definition).orElse(table);
    if (!isReplacedNow(states.get(0), csn)
        || !refits.isPossible(old, itsPlace)
        || !refits.isPossible(table, from)) {
      return false;
    }
    List<Entry.Ddl> ofOld = history(states.get(0), predecessor);
    if (!run(table, predecessor, name, editor, csn)) {
      return false;
    }
    refits.request(old, itsPlace, csn);
    refits.request(shadow, from.keptAt(from.target(), shadow.name()), csn);
    TableState successor = tableStates.of(table, from.target()).orElseThrow();
    List<Entry.Ddl> ofShadow = history(successor, from.target());
    TableName left =
        run(table, from.target(), predecessor, editor, csn) ? predecessor : from.target();
    tableStates.replace(successor, inheriting(successor, name, ofOld), csn);
    TableState replaced = tableStates.of(old, predecessor).orElseThrow();
    tableStates.replace(replaced, inheriting(replaced, left, ofShadow), csn);
    tables
        .run()
        .note(
            "Table %s keeps its views and grants, and is reloaded from the table that has taken its name on the source. %s holds an earlier copy of that one until it is reloaded too."
                .formatted(name, left));
    return true;
  }

  private boolean hasPartitions(TableState parent) {
    return tableStates.all().stream()
        .anyMatch(state -> state.definition().ancestors().contains(parent.definition().name()));
  }

  /** The copy of a table that was dropped earlier has the only rows that are left of it. */
  private boolean isReplacedNow(TableState state, long csn) {
    return state.since() == csn
        || tables
            .loading()
            .supply(tables.capture())
            .filter(
                supply -> {
                  try (SourceView source = supply.source().get()) {
                    return source.captured(tables.capture()).stream()
                        .anyMatch(table -> table.sourceId() == state.sourceId());
                  }
                })
            .isPresent();
  }

  /**
   * Whether its table is where it is only for now, or was left there when its source table went.
   */
  private boolean isDisplaced(TableState state) {
    return state.needsRefit()
        || (tables.map().maps(state.definition().lineage())
            && tables.destinations(state.definition().lineage()).stream()
                .noneMatch(to -> to.target().equals(state.target())));
  }

  /** What a target's table is known to be, for a refit as another source table. */
  private List<Entry.Ddl> history(TableState state, TableName table) {
    List<Alteration> found = new ArrayList<>(List.of(new Alteration.CreateTable()));
    tables
        .target()
        .describe(table)
        .ifPresent(
            shape -> {
              shape.fields().stream()
                  .filter(Table.Field::notNull)
                  .forEach(field -> found.add(new Alteration.SetNotNull(field.name(), true)));
              shape.uniqueIndexes().stream()
                  .filter(index -> index.role() == Table.Index.Role.UNIQUE)
                  .forEach(index -> found.add(Refit.described(index)));
            });
    TableDefinition oldest = PendingRefits.versionsOf(state).findFirst().orElseThrow();
    return Stream.concat(
            Stream.of(new Entry.Ddl(oldest, oldest, found)),
            PendingRefits.versionsOf(state)
                .distinct()
                .map(version -> new Entry.Ddl(version, version, List.of())))
        .toList();
  }

  private TableState inheriting(TableState state, TableName table, List<Entry.Ddl> history) {
    TableState next = state.movedTo(table).deferring(Map.of());
    for (Entry.Ddl change : history) {
      next = next.deferring(tableStates.nextTurn(), change);
    }
    return next.needingRefit(tableStates.nextTurn(), history.get(0).table());
  }

  /** Returns whether the table has the new name now. */
  private boolean run(
      TableDefinition table, TableName from, TableName to, Editor editor, long csn) {
    Alteration.RenameTable rename = new Alteration.RenameTable(from, to);
    editor.rename(from, rename, new Entry.Ddl(table, table, List.of(rename)));
    if (exists(from)
        && !(exists(to)
            && tables.target().names().stored(from).equals(tables.target().names().stored(to)))) {
      return false;
    }
    if (vacatedAt != csn) {
      vacated.clear();
      vacatedAt = csn;
    }
    vacated.replaceAll((name, now) -> now.equals(from) ? to : now);
    vacated.remove(to);
    vacated.put(from, to);
    return true;
  }

  /** The same in every run, for as long as the table's states are. */
  private TableName asideName(TableName name) {
    List<TableState> holders = tableStates.feeding(name);
    return suffixed(
        name,
        "dropped",
        holders.stream().mapToLong(TableState::since).min().orElse(0),
        holders.stream().mapToLong(TableState::sourceId).max().orElse(0));
  }

  private static TableName suffixed(TableName name, String why, long csn, long sourceId) {
    String stem = name.name();
    while (stem.getBytes(UTF_8).length > LONGEST_STEM) {
      stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
    }
    return new TableName(name.schema(), "%s_%s_%x_%x".formatted(stem, why, csn, sourceId & 0xffff));
  }

  private boolean exists(TableName table) {
    return tables.target().names().exists(table);
  }
}
