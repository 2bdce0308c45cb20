package io.strait.node.connector.memory;

import io.strait.node.connector.memory.MemoryDatabase.Bookkeeping;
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
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.time.Time;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A replicat's session. A table that it writes is locked until its transaction ends. */
public final class MemoryTarget extends MemorySession implements Target, LoadTarget {
  private final Object claim;
  private final List<Consumer<Bookkeeping>> atCommit = new ArrayList<>();

  /** Null for a name that the transaction has freed. */
  private Map<TableName, MemoryTable> written = new HashMap<>();

  private Map<TableName, MemoryTable> marked = Map.of();

  public MemoryTarget(MemoryDatabase database, Access access) {
    this(database, access, new Object());
  }

  private MemoryTarget(MemoryDatabase database, Access access, Object claim) {
    super(database, access);
    this.claim = claim;
  }

  @Override
  public Claim claim() {
    pass("claim");
    endEarlierSessions();
    Bookkeeping kept =
        database.replicats.computeIfAbsent(owner().process(), any -> new Bookkeeping());
    if (database.checksClaims && kept.owner != null && kept.owner.epoch() > owner().epoch()) {
      throw owner().fenced();
    }
    kept.owner = owner();
    kept.claim = claim;
    return new Claim(kept.checkpoint, kept.loadedFor);
  }

  @Override
  public LoadTarget another() {
    return new MemoryTarget(database, access, claim);
  }

  @Override
  public List<TableState> tableStates() {
    pass("read the table states");
    return database.bookkeepingOf(owner().process()).map(Bookkeeping::states).orElse(List.of());
  }

  @Override
  public List<Owner> otherWritersOf(TableName table) {
    return database.replicats.values().stream()
        .filter(other -> other.claim != null && !other.owner.process().equals(owner().process()))
        .filter(other -> other.states.stream().anyMatch(state -> state.target().equals(table)))
        .map(other -> other.owner)
        .toList();
  }

  @Override
  public TargetNames names() {
    return new TargetNames() {
      @Override
      public boolean exists(TableName table) {
        return read(table) != null;
      }

      @Override
      public List<TableName> spelledLike(TableName table) {
        return exists(table) ? List.of(table) : List.of();
      }

      @Override
      public Optional<TableName> partitionOf(TableName parent, String name) {
        return Optional.empty();
      }
    };
  }

  @Override
  public Optional<Table> describe(TableName table) {
    TableDefinition definition = existing(table).definition();
    return Optional.of(Table.of(definition));
  }

  @Override
  public boolean isEmpty(TableName table) {
    pass("look for a row in " + table.name());
    return existing(table).rows().isEmpty();
  }

  @Override
  public TableWriter open(TableDefinition source, TableName table, TableDefinition earlier) {
    return new MemoryWriter(this, source, existing(table));
  }

  @Override
  public Optional<Found> lookup(String statement, List<String> values) {
    throw new Rejection(Code.TARGET_REJECTED_ROW, "it runs no SQL");
  }

  @Override
  public void truncate(List<TableName> tables) {
    for (TableName table : tables) {
      write(lock("truncate", table).with(List.of()));
    }
  }

  @Override
  public SchemaEditor schema() {
    return new MemoryEditor(this);
  }

  @Override
  public void mark() {
    marked = new HashMap<>(written);
  }

  @Override
  public void undo() {
    written = new HashMap<>(marked);
  }

  @Override
  public void rollback() {
    written.clear();
    atCommit.clear();
    database.locks.values().removeIf(this::equals);
  }

  @Override
  public void commit(Checkpoint reached, List<TableState> learnt) {
    atCommit.add(kept -> kept.checkpoint = reached);
    commitLoad(learnt);
  }

  @Override
  public void requireClaim() {
    commitLoad(List.of());
  }

  @Override
  public void commitLoad(List<TableState> states) {
    pass("commit");
    Bookkeeping kept = database.replicats.get(owner().process());
    if (database.checksClaims && kept != null && !claim.equals(kept.claim)) {
      throw owner().fenced();
    }
    atCommit.forEach(change -> change.accept(kept));
    for (TableState state : states) {
      kept.states.removeIf(
          old -> isOfSameSource(old, state) && old.target().equals(state.target()));
      if (!state.isRetired()) {
        kept.states.add(state);
      }
    }
    Map<TableName, MemoryTable> all = new HashMap<>(database.tables());
    all.putAll(written);
    all.values().removeIf(Objects::isNull);
    database.commit(all, owner().process());
    rollback();
    pass("committed");
  }

  @Override
  public void forget(List<TableState> states) {
    for (TableState state : states) {
      atCommit.add(kept -> kept.states.removeIf(old -> isOfSameSource(old, state)));
    }
  }

  @Override
  public void markLoaded(String loadedFor) {
    atCommit.add(kept -> kept.loadedFor = loadedFor);
  }

  @Override
  public Set<TableName> mustBeLoadedBefore(TableName table) {
    return Set.of();
  }

  @Override
  public void finishTable(TableName table, List<TableState> meanwhile) {}

  /** A writer finds its columns by name, and only its own replicat alters them. */
  @Override
  public void checkWritersStillFit() {}

  /** Waits for the table's lock, and returns the table as this transaction sees it. */
  MemoryTable lock(String statement, TableName table) {
    pass(statement + " " + table.name());
    BooleanSupplier free = () -> database.locks.getOrDefault(table, this) == this;
    if (!free.getAsBoolean() && !await(free, Time.FOR_EVER)) {
      throw new IllegalStateException(table + " is locked by another session");
    }
    database.locks.put(table, this);
    return existing(table);
  }

  void drop(TableName table) {
    written.put(table, null);
  }

  void write(MemoryTable table) {
    written.put(table.name(), table);
  }

  MemoryTable existing(TableName name) {
    return Optional.ofNullable(read(name))
        .orElseThrow(() -> new Fault(Code.PLAN_OUTDATED, "There is no table " + name + ".", ""));
  }

  private MemoryTable read(TableName name) {
    return written.getOrDefault(name, database.tables().get(name));
  }

  private Owner owner() {
    return access.owner();
  }

  private static boolean isOfSameSource(TableState one, TableState other) {
    return one.capture().equals(other.capture()) && one.sourceId() == other.sourceId();
  }
}
