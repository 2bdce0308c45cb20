package io.strait.node.connector.handler;

import io.strait.node.spi.apply.HandlerSetup;
import io.strait.persistence.change.Alteration;
import java.util.List;

/**
 * Where a replicat's changes go when they do not go to a database. Used by one thread. What a retry
 * may fix is thrown as a transient {@link Fault}, after which the handler is only closed.
 *
 * <p>Invariant: readers see a record if and only if a state that covers it has been published.
 */
public interface Handler extends AutoCloseable {

  /** Reached through {@link OnDemand}. */
  interface Factory {
    Handler open(HandlerSetup setup);
  }

  /**
   * Fences every earlier owner, or fails if there is a later one; then reads what was published.
   */
  DeliveryState claim();

  /** Throws the {@link Rejection} that {@link #write} would, and writes nothing. */
  void check(Change change);

  /** The rows are valid only during the call. A {@link Rejection} leaves nothing behind. */
  void write(Change change);

  /**
   * For one that has tables: the table is there from now on, with these columns. Part of the open
   * transaction.
   */
  default void shape(Shape shape, List<Alteration> alterations) {}

  /** What has been written ends at a source commit, and will not be rolled back. */
  void commit();

  /** Drops what was written since the last commit, which can be more than memory holds. */
  void rollback();

  /** Whether what has been committed has waited or grown enough to be published. */
  boolean isDue();

  /**
   * Makes all that is committed visible, in one step with the state, or fails if it was fenced.
   * Nothing is uncommitted at this time.
   */
  void publish(DeliveryState state);

  /** Publishes nothing. */
  @Override
  void close();
}
