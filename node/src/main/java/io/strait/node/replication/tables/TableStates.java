package io.strait.node.replication.tables;

import io.strait.node.spi.apply.TableState;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The target's table states for one capture, and what has been learnt but not yet committed. */
public final class TableStates {
  /** The source id of the state that says how far a transaction is committed. */
  private static final long PROGRESS = Long.MIN_VALUE;

  private record Key(long sourceId, TableName target) {
    static Key of(TableState state) {
      return new Key(state.sourceId(), state.target());
    }
  }

  private record Unsaved(long csn, TableState state) {}

  private final String capture;
  private final Map<Long, Map<TableName, TableState>> bySource = new HashMap<>();
  private final Map<Key, TableState> stale = new LinkedHashMap<>();
  private final List<Unsaved> unsaved = new ArrayList<>();
  private @Nullable TableState progress;
  private long highestCut;

  public TableStates(List<TableState> stored, String capture) {
    this.capture = capture;
    stored.stream()
        .filter(state -> state.capture().equals(capture) && !state.loading())
        .forEach(this::put);
  }

  public Collection<TableState> of(TableDefinition table) {
    return bySource.getOrDefault(table.sourceId(), Map.of()).values();
  }

  public Optional<TableState> of(TableDefinition table, TableName target) {
    return Optional.ofNullable(bySource.getOrDefault(table.sourceId(), Map.of()).get(target));
  }

  public List<TableState> all() {
    return bySource.values().stream().flatMap(targets -> targets.values().stream()).toList();
  }

  public List<TableState> feeding(TableName target) {
    return bySource.values().stream()
        .flatMap(targets -> Stream.ofNullable(targets.get(target)))
        .toList();
  }

  /** Those that wait for a reload. */
  public Collection<TableState> stale() {
    return stale.values();
  }

  /** Whether another table of the same name has fed this target, and so was dropped. */
  public boolean hadNamesake(TableDefinition table, TableName target) {
    return feeding(target).stream()
        .anyMatch(
            state ->
                state.sourceId() != table.sourceId()
                    && state.sourceId() >= 0
                    && state.definition().name().schema().equals(table.name().schema())
                    && state.definition().name().name().equalsIgnoreCase(table.name().name()));
  }

  /** The target shows a state that the source had only once its checkpoint has passed this. */
  public long highestCut() {
    return stale.isEmpty() ? highestCut : TableState.STALE;
  }

  /** It is stored with the transaction that has this commit number. */
  public void learn(TableState state, long csn) {
    put(state);
    unsaved.add(new Unsaved(csn, state));
  }

  /** Notes what the table has become. All else that is known of it stays. */
  public void learn(TableDefinition table, TableName target, long csn) {
    Optional<TableState> known = of(table, target);
    learn(
        new TableState(
            capture,
            table,
            target,
            csn,
            known.map(TableState::cut).orElse(0L),
            false,
            known.map(TableState::owed).orElse(Map.of())),
        csn);
  }

  /** The target's table has been renamed. */
  public void move(TableName from, TableName to, long csn) {
    for (TableState state : feeding(from)) {
      learn(state.retired(), csn);
      learn(
          new TableState(
              capture, state.definition(), to, state.since(), state.cut(), false, state.owed()),
          csn);
    }
  }

  /** Where DDL commits by itself: the next commit holds this transaction up to such an entry. */
  public void reach(TableDefinition table, long csn, long sequence) {
    unsaved.replaceAll(each -> new Unsaved(csn - 1, each.state()));
    learn(
        new TableState(
            capture,
            placeholder(table, TableState.NOWHERE, PROGRESS),
            TableState.NOWHERE,
            csn,
            sequence,
            false),
        csn - 1);
  }

  /** How many entries of this transaction an earlier run has committed. */
  public long entriesCommittedOf(long csn) {
    return progress != null && progress.since() == csn ? progress.cut() : 0;
  }

  /** Stands where a state needs a definition and has no table. Its id is below 0. */
  public static TableDefinition placeholder(TableDefinition like, TableName name, long id) {
    return new TableDefinition(
        name, like.engine(), "", id, like.encoding(), List.of(), List.of(), List.of(), List.of());
  }

  /**
   * A truncate also removes what a later load put in for another source table, whose changes must
   * therefore be applied from here on. Returns whether there was such a load.
   */
  public boolean voidLaterLoads(Set<TableName> emptied, long csn) {
    List<TableState> later =
        csn >= highestCut
            ? List.of()
            : all().stream()
                .filter(
                    state ->
                        state.cut() > csn && !state.isStale() && emptied.contains(state.target()))
                .toList();
    later.forEach(
        state ->
            learn(
                new TableState(capture, state.definition(), state.target(), csn, csn, false), csn));
    return !later.isEmpty();
  }

  public List<TableState> unsavedBefore(long csn) {
    return unsaved.stream().filter(each -> each.csn() < csn).map(Unsaved::state).toList();
  }

  public void savedBefore(long csn) {
    unsaved.removeIf(each -> each.csn() < csn);
  }

  /** For a state that the target has already. */
  public void put(TableState state) {
    if (state.sourceId() == PROGRESS) {
      progress = state;
      return;
    }
    stale.remove(Key.of(state));
    Map<TableName, TableState> targets =
        bySource.computeIfAbsent(state.sourceId(), id -> new HashMap<>());
    if (state.isRetired()) {
      targets.remove(state.target());
      return;
    }
    targets.put(state.target(), state);
    if (state.isStale()) {
      stale.put(Key.of(state), state);
    } else {
      highestCut = Math.max(highestCut, state.cut());
    }
  }
}
