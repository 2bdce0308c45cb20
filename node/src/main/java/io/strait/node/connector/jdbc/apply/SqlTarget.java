package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.TableName;
import java.security.SecureRandom;
import java.util.List;

/**
 * One session of a replicat on a SQL target: the one that applies, or one that loads.
 *
 * <p>Invariant: rows commit only while their transaction has locked the checkpoint's row under this
 * claim. A new claim waits for that lock, so it sees either all of a commit or none of it.
 */
public abstract class SqlTarget implements Target, LoadTarget {
  /** Tells this claim from an earlier attempt of the same epoch, whose commit may be under way. */
  protected final long claim;

  private final WriteSession writing;
  private final CheckpointStore store;
  private final Owner owner;

  protected SqlTarget(WriteSession writing, CheckpointTables tables, Owner owner, long claim) {
    this.writing = writing;
    this.owner = owner;
    this.claim = claim;
    store = new CheckpointStore(writing, tables, owner);
  }

  protected static long newClaim() {
    return new SecureRandom().nextLong();
  }

  /**
   * Locks the checkpoint's row and sets these columns, if any. It also does the work of {@link
   * #checkWritersStillFit}, which stays true to the commit, as the rows written lock their tables.
   *
   * @return false if there is no such row
   */
  protected abstract boolean fence(ColumnValues changed, ColumnValues row);

  @Override
  public final Claim claim() {
    writing.endEarlierSessions(owner.epoch());
    return store.claim(claim);
  }

  @Override
  public final List<TableState> tableStates() {
    return store.states();
  }

  @Override
  public final List<Owner> otherWritersOf(TableName table) {
    return store.otherWritersOf(table);
  }

  @Override
  public void commit(Checkpoint reached, List<TableState> learnt) {
    commitFenced(store.columnsOf(reached), learnt);
  }

  @Override
  public void commitLoad(List<TableState> states) {
    commitFenced(new ColumnValues(), states);
  }

  @Override
  public final void requireClaim() {
    commitFenced(new ColumnValues(), List.of());
  }

  void commitFenced(ColumnValues changed, List<TableState> states) {
    if (!fence(changed, store.heldBy(claim))) {
      rollback(); // the new owner may be waiting for this transaction's locks
      throw owner.fenced();
    }
    states.forEach(store::save);
    writing.commit();
  }

  @Override
  public void rollback() {
    writing.rollback();
  }

  @Override
  public final void forget(List<TableState> states) {
    states.forEach(store::forget);
  }

  @Override
  public final void markLoaded(String loadedFor) {
    store.markLoaded(loadedFor, claim);
  }

  @Override
  public final void close() {
    writing.close();
  }
}
