package io.strait.node.spi.capture;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import java.time.Duration;
import java.util.function.Consumer;

/** A database's log, as committed transactions in commit order. Used by one thread. */
public interface Source extends AutoCloseable {
  /** Why a table that no TABLE statement matches is in the log. */
  enum Stray {
    /** It is still captured, so it was renamed or detached. */
    CAPTURED,
    DROPPED,
    /** The parameters have let it go since. */
    RELEASED
  }

  /** Passes on what has arrived, if anything does in time. Returns false if nothing did. */
  boolean poll(Consumer<Entry> entries, Duration longest);

  /** Whether what is arriving is a backlog, so that more will follow at once. */
  boolean isBehind();

  /** Covers every transaction whose Commit has been passed on, and no other. */
  Position position();

  /**
   * Lets the database drop its log through {@code durable}, which the trail must already hold. To
   * be called at least once a second, also while not polling: it shows that the reader lives.
   */
  void release(Position durable);

  /** From any thread: makes a poll that waits, and any later one, fail. Releasing still works. */
  void stopReading();

  Stray explain(TableDefinition table);

  @Override
  void close();
}
