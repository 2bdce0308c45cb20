package io.strait.node.replication.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.replication.apply.Step;
import io.strait.node.replication.apply.Steps;
import io.strait.node.replication.tables.DdlRunner;
import io.strait.node.replication.tables.LoadNeeded;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.SafeAlterations;
import io.strait.node.replication.tables.TableStates;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.DdlWords;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes, renames and finds the target's tables, for one change in the open transaction. */
final class TargetTables {
  /** In bytes of UTF-8, what every engine takes beside the suffix of a table that is set aside. */
  private static final int LONGEST_STEM = 36;

  private final Tables tables;
  private final TableStates tableStates;
  private final PendingReloads pendingReloads;
  private final Steps steps;
  private final DdlRunner ddl;
  private final long csn;

  TargetTables(Tables tables, PendingReloads pendingReloads, Steps steps) {
    this.tables = tables;
    this.pendingReloads = pendingReloads;
    this.steps = steps;
    tableStates = tables.tableStates();
    csn = steps.place().csn();
    ddl = new DdlRunner(tables.target().schema(), tables.map().params().ddl(), tables.run());
  }

  SchemaEditor.Outcome follow(TableName table, Alteration alteration, Entry.Ddl change) {
    SchemaEditor.Outcome outcome = ddl.follow(table, alteration, change, Position.format(csn));
    boolean detail =
        change.has(Alteration.CreateTable.class) && !(alteration instanceof Alteration.CreateTable);
    if (outcome == SchemaEditor.Outcome.DONE && !detail) {
      steps.add(new Step.Note(table, Tally.Kind.DDL, null));
      tables
          .run()
          .note(
              "Applied " + DdlWords.text(alteration, table) + " at " + Position.format(csn) + ".");
    }
    return outcome;
  }

  /** Whether the target's table is that of a later source table, which has taken the name. */
  boolean isLoadedForAnother(TableDefinition table, Destination to) {
    return tableStates.of(table).isEmpty()
        && tableStates.feeding(to.target()).stream()
            .anyMatch(
                state -> csn < state.since() && state.definition().name().equals(table.name()));
  }

  /** Returns where the new table's rows go, unless the target is left without such a table. */
  Optional<Destination> create(Entry.Ddl creation, Destination wanted) {
    TableDefinition table = creation.table();
    Alteration.Attach attach =
        creation.alterations().stream()
            .filter(Alteration.Attach.class::isInstance)
            .map(each -> (Alteration.Attach) withTargetNames(each, table, wanted))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    boolean hasOwn = wanted.standsFor().equals(table.name());
    TableName name =
        hasOwn && (wanted.exists() || attach == null)
            ? wanted.target()
            : nameFor(table, wanted, attach == null ? wanted.target() : attach.parent());
    List<Alteration> taken = DdlWords.taken(creation, name, tables.map().params().ddl());
    boolean own = tables.isOwn(wanted) || !wanted.exists();
    if (wanted.exists()
        && hasOwn
        && own
        && !wanted.rule().keepsHistory()
        && taken.contains(new Alteration.CreateTable())) {
      makeRoom(table, name);
    }
    Destination to = again(table, wanted);
    if (to.exists() && to.standsFor().equals(table.name())) {
      if (isUnclaimed(to.target()) && !creation.has(Alteration.PartitionBy.class)) {
        // It was made after the source's table as that is now, or was at some time unknown.
        throw new LoadNeeded(table, csn);
      }
    } else if (to.exists() && (attach == null || !canAttach(name, attach, creation))) {
      return Optional.of(to);
    } else if (!taken.contains(new Alteration.CreateTable())
        || wanted.rule().keepsHistory()
        || wanted.rule().shaping().columns() != null) {
      return Optional.of(to).filter(Destination::exists);
    } else if (attach == null
        && !table.ancestors().isEmpty()
        && !creation.has(Alteration.PartitionBy.class)
        && tables.loading().loadsAll(tables.capture())) {
      // Its parent is older than the capture, and had no partition to be copied with.
      throw new LoadNeeded(table, csn);
    }
    build(name, creation, taken, to, own);
    return Optional.of(again(table, wanted)).filter(Destination::exists);
  }

  private void build(
      TableName name, Entry.Ddl creation, List<Alteration> taken, Destination to, boolean own) {
    TableDefinition table = creation.table();
    boolean exists = tables.target().names().exists(name);
    List<Alteration> alterations =
        taken.stream()
            .flatMap(
                each ->
                    Stream.ofNullable(
                        withTargetNames(
                            SafeAlterations.of(each, creation, to.rule(), own).orElse(null),
                            table,
                            to)))
            .toList();
    Entry.Ddl mapped = new Entry.Ddl(table, table, alterations);
    boolean underStale = !table.ancestors().isEmpty() && pendingReloads.isInFamilyOf(table);

    List<Alteration> deferred = new ArrayList<>();
    for (Alteration alteration : alterations) {
      boolean first =
          alteration instanceof Alteration.CreateTable
              || alteration instanceof Alteration.SetLabels;
      if (exists
          && !(alteration instanceof Alteration.SetLabels
              || alteration instanceof Alteration.Attach)) {
        continue; // the operator's own table stays as it was made
      }
      if (underStale && !first) {
        deferred.add(alteration);
      } else {
        follow(name, alteration, mapped);
      }
    }
    if (!deferred.isEmpty()) {
      pendingReloads.defer(new Entry.Ddl(table, table, deferred), name, csn);
    }
  }

  /** Whether a pipeline has had nothing to do with a table of the target so far. */
  private boolean isUnclaimed(TableName name) {
    return tables.loading().loadsAll(tables.capture()) && tableStates.feeding(name).isEmpty();
  }

  /** Returns the destination under the new name, unless the rename is left to the operator. */
  Optional<Destination> rename(Entry.Ddl change, Destination from, boolean allowed) {
    TableDefinition table = change.table();
    List<Destination> now = tables.destinations(table.lineage());
    Destination to =
        now.stream()
            .filter(each -> each.rule().equals(from.rule()))
            .findFirst()
            .or(
                () ->
                    now.stream()
                        .filter(
                            each ->
                                tableStates.of(table, each.target()).isEmpty()
                                    || each.target().equals(from.target()))
                        .findFirst())
            .orElse(null);
    if (to == null) {
      if (tables.map().excludes(table.lineage())) {
        tables
            .run()
            .note(
                "Table "
                    + change.before().name()
                    + " was renamed to "
                    + table.name()
                    + ", which is excluded. "
                    + from.target()
                    + " keeps its rows.");
      }
      return Optional.empty();
    }
    tables.refuseLostClauses(change.before().name(), from, table.name(), to);
    TableName name =
        to.standsFor().equals(table.name()) ? to.target() : nameFor(table, to, from.target());
    if (!name.equals(from.target())) {
      if (!allowed) {
        return Optional.empty();
      }
      makeRoom(table, name);
      if (isUnclaimed(name)
          && tables.target().names().exists(name)
          && tables.target().isEmpty(name)) {
        // A second strait replicate has made it for the source's new name.
        setAside(table, name, "unused");
      }
      if (follow(from.target(), new Alteration.RenameTable(from.target(), name), change)
              != SchemaEditor.Outcome.DONE
          && tables.target().names().exists(from.target())) {
        return Optional.empty();
      }
      tableStates.move(from.target(), name, csn);
      pendingReloads.renameParent(from.target(), name, csn);
    }
    return Optional.of(again(table, to));
  }

  /**
   * A dropped table's copy is kept, so it has to give its name up to the next table that has it.
   */
  private void makeRoom(TableDefinition table, TableName name) {
    if (tableStates.hadNamesake(table, name) && tables.target().names().exists(name)) {
      setAside(table, name, "dropped");
    }
  }

  private void setAside(TableDefinition table, TableName name, String why) {
    String stem = name.name();
    while (stem.getBytes(UTF_8).length > LONGEST_STEM) {
      stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
    }
    String suffix = "_" + why + "_" + Long.toHexString(csn) + "_" + steps.place().sequence();
    Alteration rename =
        new Alteration.RenameTable(name, new TableName(name.schema(), stem + suffix));
    follow(name, rename, new Entry.Ddl(table, table, List.of(rename)));
    tableStates.feeding(name).forEach(state -> tableStates.learn(state.retired(), csn));
  }

  /** The table has become a partition of one that has none on the target, where its rows now go. */
  Optional<Destination> dissolve(Entry.Ddl change, Destination own) {
    setAside(change.table(), own.target(), "attached");
    return Optional.of(again(change.table(), own)).filter(Destination::exists);
  }

  boolean canAttach(TableName table, Alteration.Attach attach, Entry.Ddl change) {
    return !ddl.editor().statements(table, attach, change).isEmpty()
        || tables.target().names().partitionOf(attach.parent(), table.name()).isPresent();
  }

  /** Whether its parent's description has changed its columns. */
  boolean inheritsColumns(TableDefinition table, Destination to) {
    return !table.ancestors().isEmpty()
        && tables.destinations(table.ancestors()).stream()
            .anyMatch(parent -> parent.exists() && parent.rule().equals(to.rule()));
  }

  /** Null for what the caller has dealt with, and for a parent that the target lacks. */
  @Nullable Alteration withTargetNames(
      @Nullable Alteration alteration, TableDefinition table, Destination to) {
    if (alteration instanceof Alteration.Attach attach) {
      return parentOf(table, to)
          .map(parent -> new Alteration.Attach(parent, attach.bound()))
          .orElse(null);
    } else if (alteration instanceof Alteration.Inherit inherit) {
      return tables.destinations(List.of(inherit.parent())).stream()
          .filter(parent -> parent.exists() && !parent.target().equals(to.target()))
          .findFirst()
          .map(parent -> new Alteration.Inherit(parent.target(), inherit.inherits()))
          .orElse(null);
    }
    return alteration instanceof Alteration.RenameTable
            || alteration instanceof Alteration.Rewritten
        ? null
        : alteration;
  }

  private Optional<TableName> parentOf(TableDefinition table, Destination to) {
    if (table.ancestors().isEmpty()) {
      return Optional.empty();
    }
    return tables.destinations(table.ancestors()).stream()
        .filter(parent -> parent.exists() && parent.rule().equals(to.rule()))
        .map(Destination::target)
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(
                        tables
                            .map()
                            .namesToCreate(table.lineage(), tables.target().names())
                            .get(table.ancestors().get(0)))
                    .filter(tables.target().names()::exists));
  }

  /** Under a MAP statement that names only its parent's target, a partition goes beside that. */
  private TableName nameFor(TableDefinition table, Destination to, TableName neighbour) {
    return to.rule().target().table().isWildcard()
        ? tables.map().nameOf(to.rule(), table.name(), tables.target().names())
        : new TableName(neighbour.schema(), table.name().name());
  }

  private Destination again(TableDefinition table, Destination to) {
    return tables.destinations(table.lineage()).stream()
        .filter(each -> each.rule().equals(to.rule()))
        .findFirst()
        .orElse(to);
  }
}
