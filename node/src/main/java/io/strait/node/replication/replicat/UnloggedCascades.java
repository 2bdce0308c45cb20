package io.strait.node.replication.replicat;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.load.Reloads;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.table.Cascade;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a change by which the source changed other tables with no log.
 *
 * <p>A cascade is right only where the parent and its children stand at the same commit. They do
 * not after a load that was resumed, or while some of them are reloaded. Then it is not run, and
 * unless the children's loads have brought its outcome, all of them are reloaded from one snapshot.
 * A target that holds rows and cannot search them has the children reloaded each time.
 */
final class UnloggedCascades {
  private enum Standing {
    CURRENT,
    /** A load has brought, or will bring, the table as it was after this change. */
    AHEAD,
    AWAITS_RELOAD,
    IN_RELOAD
  }

  private record Party(TableDefinition table, Destination to, Standing standing) {}

  private record Verdict(
      long csn, TableDefinition table, Map<String, String> logged, Map<String, String> tokens) {}

  private final Tables tables;
  private final PendingReloads pendingReloads;
  private final Reloads reloads;
  private final Runnable reroute;
  private @Nullable Verdict last;

  /** {@code reroute} is run when tables have become stale. */
  UnloggedCascades(
      Tables tables, PendingReloads pendingReloads, Reloads reloads, Runnable reroute) {
    this.tables = tables;
    this.pendingReloads = pendingReloads;
    this.reloads = reloads;
    this.reroute = reroute;
  }

  /** The change as it is to be applied: it keeps its cascades only if the target is to run them. */
  @SuppressWarnings("ReferenceEquality") // a definition is one object until it changes
  Entry.RowChange judge(Entry.RowChange change, long csn) {
    // One statement can change a million parents alike.
    boolean settled = tables.tableStates().isSettledAt(csn);
    if (settled
        && last != null
        && last.csn() == csn
        && last.table() == change.table()
        && last.logged().equals(change.tokens())) {
      return new Entry.RowChange(
          change.table(), change.operation(), change.before(), change.after(), last.tokens());
    }
    Entry.RowChange judged = judgeAnew(change, csn);
    last = settled ? new Verdict(csn, change.table(), change.tokens(), judged.tokens()) : null;
    return judged;
  }

  private Entry.RowChange judgeAnew(Entry.RowChange change, long csn) {
    List<Cascade> cascades = Cascade.setOffBy(change);
    List<Party> parents = parties(change.table(), csn);
    List<Party> children = new ArrayList<>();
    List<Cascade> placed = new ArrayList<>();
    for (Cascade cascade : cascades) {
      List<Party> mapped = parties(TableState.nameOnly(change.table(), cascade.child()), csn);
      Optional<String> obstacle =
          mapped.stream().allMatch(child -> child.standing() == Standing.AHEAD)
              ? Optional.empty()
              : obstacleTo(cascade, change.table(), parents, mapped, csn);
      if (obstacle.isEmpty()) {
        children.addAll(mapped);
        mapped.forEach(child -> placed.add(cascade.into(child.to().target())));
      } else if (!tables.map().settings().ignoresCascades()) {
        throw cascade.refused(
            "They cannot be found on the target, since "
                + obstacle.get()
                + ". Leave "
                + cascade.child()
                + " out with MAPEXCLUDE, or add IGNORECASCADES to go on without them; then START the replicat.");
      }
    }
    if (children.stream().allMatch(child -> child.standing() == Standing.AHEAD)) {
      return with(List.of(), change);
    }
    RowTarget.Cascading way = tables.target().cascading();
    List<Party> all =
        Stream.concat(
                parents.stream().filter(any -> way != RowTarget.Cascading.NONE), children.stream())
            .map(this::defined)
            .toList();
    if (way != RowTarget.Cascading.NONE
        && all.stream().map(Party::standing).distinct().count() == 1) {
      return way == RowTarget.Cascading.REPEATED ? with(placed, change) : change;
    }
    if (!tables.loading().reaches(tables.capture())
        || !all.stream()
            .allMatch(
                party ->
                    party.table().sourceId() >= 0
                        && tables.isExactCopy(party.table(), party.to()))) {
      throw cascades
          .get(0)
          .refused("The target's tables were loaded at different moments. RELOAD them together.");
    }
    // A reload that is under way is ended first, since its end restores the states that it has paid
    // up.
    all.forEach(party -> reloads.disturb(party.table(), csn));
    all.forEach(party -> pendingReloads.mark(party.table(), party.to().target(), csn));
    all.forEach(party -> reloads.disturb(party.table(), csn));
    reroute.run();
    return with(List.of(), change);
  }

  private Optional<String> obstacleTo(
      Cascade cascade, TableDefinition changed, List<Party> roots, List<Party> children, long csn) {
    if (tables.target().onlyAppends()
        || children.stream().anyMatch(child -> child.to().rule().keepsHistory())) {
      return Optional.of("it gets changes, and holds no rows to search");
    } else if (tables.target().cascading() == RowTarget.Cascading.NONE) {
      return tables.loading().reaches(tables.capture())
              && children.stream().allMatch(child -> tables.isExactCopy(child.table(), child.to()))
          ? Optional.empty()
          : Optional.of("it cannot reload that table");
    }
    boolean repeated = tables.target().cascading() == RowTarget.Cascading.REPEATED;
    List<Party> parents =
        !repeated || cascade.parent().equals(changed.name())
            ? roots
            : parties(TableState.nameOnly(changed, cascade.parent()), csn);
    if (changed.partial() || parents.stream().allMatch(this::isFiltered)) {
      return Optional.of("it does not get all rows of " + cascade.parent());
    }
    return repeated
        ? obstacleToRepeating(cascade, cascade.parent().equals(changed.name()), parents, children)
        : Optional.empty();
  }

  /** {@code isDirect} if the parent is the table whose change the log has. */
  private Optional<String> obstacleToRepeating(
      Cascade cascade, boolean isDirect, List<Party> parents, List<Party> children) {
    if (children.size() > 1
        || children.stream()
            .anyMatch(child -> !child.to().soleSource() || !keeps(child, cascade.columns()))) {
      return Optional.of(
          "that table has no copy of its own there, with the key's columns unchanged");
    } else if (!parents.stream()
        .allMatch(
            parent ->
                isDirect
                    ? arrive(parent, cascade.parentColumns())
                    : keeps(parent, cascade.parentColumns()))) {
      return Optional.of(
          "the key's columns of " + cascade.parent() + " are masked, changed or left out");
    } else if ((cascade.setsNull() || !cascade.onDelete())
        && children.stream().anyMatch(this::isFiltered)) {
      return Optional.of("that table is filtered, and the change may move rows across its filter");
    }
    return Optional.empty();
  }

  private boolean isFiltered(Party party) {
    return !party.to().rule().copiesAllRows()
        || definitions(party).anyMatch(TableDefinition::partial);
  }

  /** Whether the trail has these columns with the source's own values. */
  private boolean arrive(Party party, List<String> columns) {
    return definitions(party)
        .allMatch(
            table ->
                columns.stream()
                    .allMatch(
                        name ->
                            table.columns().stream()
                                .anyMatch(
                                    column ->
                                        column.name().equalsIgnoreCase(name)
                                            && !column.isComputed()
                                            && !(party.to().rule().trims()
                                                && Set.of(DataType.Kind.CHAR, DataType.Kind.TEXT)
                                                    .contains(column.type().kind())))));
  }

  /** A reload finds a table by its id, and would take a mere name for a table that is gone. */
  private Party defined(Party party) {
    return new Party(
        definitions(party).findFirst().orElse(party.table()), party.to(), party.standing());
  }

  /** Empty for a table that is known only by its name, and that was never loaded. */
  private Stream<TableDefinition> definitions(Party party) {
    return party.table().sourceId() >= 0
        ? Stream.of(party.table())
        : tables.tableStates().feeding(party.to().target()).stream()
            .filter(state -> state.definition().name().equals(party.table().name()))
            .max(Comparator.comparingLong(TableState::since))
            .stream()
            .map(TableState::definition);
  }

  private boolean keeps(Party child, List<String> columns) {
    Shaping.ColumnMap map = child.to().rule().shaping().columns();
    return arrive(child, columns) && (map == null || columns.stream().allMatch(map::copies));
  }

  /** Of a child only the name is known, and its id is below 0. */
  private List<Party> parties(TableDefinition table, long csn) {
    return tables.destinations(table.lineage()).stream()
        .map(
            to ->
                unsettledState(table, to, csn)
                    .map(state -> new Party(state.definition(), to, standing(state, csn)))
                    .orElse(
                        new Party(
                            table,
                            to,
                            csn < to.rule().fromCsn() ? Standing.AHEAD : Standing.CURRENT)))
        .toList();
  }

  /** Empty, and quick, once the replicat has passed every load. */
  private Optional<TableState> unsettledState(TableDefinition table, Destination to, long csn) {
    if (tables.tableStates().isSettledAt(csn)) {
      return Optional.empty();
    }
    return table.sourceId() >= 0
        ? tables.tableStates().of(table, to.target())
        : Stream.concat(
                tables.tableStates().feeding(to.target()).stream(),
                tables.tableStates().stale().stream().filter(TableState::needsRefit))
            .filter(state -> state.definition().name().equals(table.name()))
            .max(Comparator.comparingLong(TableState::since));
  }

  private Standing standing(TableState state, long csn) {
    // A table is given its place before the snapshot that fills it is taken.
    if (state.isAheadOf(csn) || state.isUnplaced()) {
      return Standing.AHEAD;
    } else if (!state.awaitsReload()) {
      return Standing.CURRENT;
    }
    return reloads.isWriting(state.definition(), state.target())
        ? Standing.IN_RELOAD
        : Standing.AWAITS_RELOAD;
  }

  private static Entry.RowChange with(List<Cascade> cascades, Entry.RowChange change) {
    Map<String, String> tokens = new LinkedHashMap<>(change.tokens());
    tokens.remove(Cascade.TOKEN);
    tokens.putAll(Cascade.asTokens(cascades));
    return new Entry.RowChange(
        change.table(), change.operation(), change.before(), change.after(), tokens);
  }
}
