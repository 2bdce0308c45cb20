package io.strait.node.connector.handler;

import io.strait.node.spi.apply.ChangeLog;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A handler as a replicat's target, for its changes and its loads alike.
 *
 * <p>Invariant: the checkpoint and the table states are published in one step with the records that
 * they cover, some time after their commit. A table's load commits only when it is whole, so one
 * that breaks off leaves nothing to take back.
 */
public final class DeliveryTarget implements Target, LoadTarget, ChangeLog {
  /** How often a checkpoint is published that has passed no record. */
  private static final long IDLE_NANOS = Duration.ofSeconds(30).toNanos();

  private record StateKey(String capture, long sourceId, TableName target) {
    StateKey(TableState state) {
      this(state.capture(), state.sourceId(), state.target());
    }
  }

  private final Handler handler;
  private final Changes changes;
  private final Keeps keeps;
  private final Positions positions = new Positions();
  private final Map<StateKey, TableState> states = new LinkedHashMap<>();
  private final Map<TableName, TableDefinition> written = new TreeMap<>();
  private final Map<TableName, Shape> uncommitted = new HashMap<>();
  private final List<TableState> forgotten = new ArrayList<>();
  private @Nullable Checkpoint checkpoint;
  private @Nullable Checkpoint durable;
  private String loadedFor = "";
  private boolean holdsRecords;
  private boolean holdsLoad;
  private boolean broken;
  private long publishedAt = System.nanoTime();

  public DeliveryTarget(Handler handler, Keeps keeps, HandlerSetup setup) {
    this.handler = handler;
    this.keeps = keeps;
    changes = new Changes(handler, setup.props(), setup.notes());
  }

  @Override
  public Claim claim() {
    DeliveryState stored = handler.claim();
    stored.tables().forEach(state -> states.put(new StateKey(state), state));
    written.putAll(stored.written());
    checkpoint = stored.checkpoint();
    durable = checkpoint;
    loadedFor = stored.loadedFor();
    positions.resume(stored);
    return new Claim(checkpoint, loadedFor);
  }

  @Override
  public Optional<ChangeLog> records() {
    return Optional.of(this);
  }

  @Override
  public void change(TableName target, Entry.RowChange change, Place place) {
    long position =
        change.operation() == Entry.Operation.INSERT
            ? positions.ofInsert(place)
            : positions.ofChange(place);
    Place inTrail = place.event() == 0 ? ofLoad(place, Integer.MAX_VALUE) : place;
    uncommitted.put(target, changes.change(target, change, inTrail, position));
  }

  @Override
  public void truncate(TableName target, TableDefinition table, Place place) {
    uncommitted.put(target, changes.truncate(target, table, place, positions.ofChange(place)));
  }

  @Override
  public Keeps keeps() {
    return keeps;
  }

  @Override
  public void shape(TableName target, TableDefinition table, List<Alteration> alterations) {
    uncommitted.put(target, changes.shape(target, table, alterations));
  }

  /** Before a table is loaded again. */
  @Override
  public void truncate(List<TableName> tables) {
    Place place =
        ofLoad(Place.ofLoad(checkpoint == null ? 0 : checkpoint.csn()), Integer.MAX_VALUE - 1);
    for (TableName table : tables) {
      Shape open = uncommitted.get(table);
      TableDefinition last = open != null ? open.definition() : written.get(table);
      if (last != null) {
        truncate(table, last, place);
      }
    }
  }

  /** Loaded rows are in no event, so they count as the end of the last one. */
  private Place ofLoad(Place place, int record) {
    return checkpoint == null
        ? place
        : new Place(place.transaction(), checkpoint.event().number(), record, place.sequence());
  }

  @Override
  public void commit(Checkpoint reached, List<TableState> learnt) {
    commit(learnt);
    checkpoint = reached;
  }

  @Override
  public void commitLoad(List<TableState> loaded) {
    if (uncommitted.isEmpty() || loaded.stream().anyMatch(state -> !state.isInInitialLoad())) {
      commit(loaded);
      holdsLoad = true;
      if (handler.isDue()) {
        publish();
      }
    }
  }

  private void commit(List<TableState> learnt) {
    changes.endTransaction();
    handler.commit();
    positions.commit();
    holdsRecords |= !uncommitted.isEmpty();
    uncommitted.forEach((table, shape) -> written.put(table, shape.definition()));
    uncommitted.clear();
    forgotten.forEach(state -> states.remove(new StateKey(state)));
    forgotten.clear();
    learnt.forEach(
        state ->
            states.compute(new StateKey(state), (key, was) -> state.isRetired() ? null : state));
  }

  @Override
  public void rollback() {
    changes.rollback();
    handler.rollback();
    positions.rollback();
    uncommitted.clear();
    forgotten.clear();
  }

  @Override
  public @Nullable Checkpoint publish(Checkpoint committed, boolean everything) {
    if (uncommitted.isEmpty() && (everything || isDue())) {
      publish();
    }
    return durable;
  }

  @Override
  public void publishCommitted() {
    publish();
  }

  private boolean isDue() {
    return holdsLoad
        || (holdsRecords ? handler.isDue() : System.nanoTime() - publishedAt > IDLE_NANOS);
  }

  private void publish() {
    if (broken) {
      return;
    }
    broken = true;
    handler.publish(
        new DeliveryState(
            checkpoint, loadedFor, tableStates(), new TreeMap<>(written), positions.committed()));
    broken = false;
    durable = checkpoint;
    holdsRecords = false;
    holdsLoad = false;
    publishedAt = System.nanoTime();
  }

  @Override
  public void markLoaded(String done) {
    loadedFor = done;
    publish();
  }

  @Override
  public void forget(List<TableState> gone) {
    forgotten.addAll(gone);
  }

  @Override
  public List<TableState> tableStates() {
    return List.copyOf(states.values());
  }

  @Override
  public boolean isEmpty(TableName table) {
    return !written.containsKey(table) && !uncommitted.containsKey(table);
  }

  @Override
  public TargetNames names() {
    return new EveryName();
  }

  @Override
  public Optional<Table> describe(TableName table) {
    return Optional.empty();
  }

  @Override
  public Optional<Found> lookup(String statement, List<@Nullable String> values) {
    throw new Fault(
        Code.BAD_PARAMETERS,
        "SQLEXEC needs a database, and this replicat writes through a handler.",
        "Take it out of the MAP statement, then START the replicat.");
  }

  @Override
  public TableWriter open(
      TableDefinition source, TableName table, @Nullable TableDefinition earlier) {
    throw new IllegalStateException("a handler is written through records()");
  }

  @Override
  public LoadTarget another() {
    throw new IllegalStateException("a handler has one session");
  }

  @Override
  public List<Owner> otherWritersOf(TableName table) {
    return List.of();
  }

  @Override
  public Set<TableName> mustBeLoadedBefore(TableName table) {
    return Set.of();
  }

  @Override
  public void finishTable(TableName table, List<TableState> meanwhile) {}

  /** A change that is rejected leaves nothing, so there is never anything to undo. */
  @Override
  public void mark() {}

  @Override
  public void undo() {}

  @Override
  public void checkWritersStillFit() {}

  /** A task that only loads has no checkpoint to publish, so its tables are published here. */
  @Override
  public void close() {
    try (handler) {
      if (holdsLoad && uncommitted.isEmpty()) {
        publish();
      }
    }
  }

  /** A table is there as soon as it has a record. */
  private static final class EveryName implements TargetNames {
    @Override
    public boolean exists(TableName table) {
      return true;
    }

    @Override
    public List<TableName> spelledLike(TableName table) {
      return List.of(table);
    }

    @Override
    public Optional<TableName> partitionOf(TableName parent, String name) {
      return Optional.empty();
    }
  }
}
