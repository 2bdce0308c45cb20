package io.strait.node.connector.memory;

import io.strait.persistence.change.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A database's log, for one capture. Commit numbers count from 1 with no gaps, so a position that
 * is off by one loses or repeats a transaction.
 */
public final class MemoryLog {

  /** {@code tables} are the captured ones after it. */
  record Commit(List<Entry> entries, List<MemoryTable> tables) {}

  final List<Commit> commits = new CopyOnWriteArrayList<>();
  final Set<Long> captured = ConcurrentHashMap.newKeySet();
  volatile long released;
  long purged;

  private final MemoryDatabase database;

  MemoryLog(MemoryDatabase database) {
    this.database = database;
  }

  /** The position that covers every commit. */
  public long end() {
    return commits.size() + 1L;
  }

  /** The captured tables as they stood at a position. */
  public List<MemoryTable> tablesAt(long position) {
    return position < 2 ? List.of() : commits.get((int) position - 2).tables();
  }

  public long released() {
    return released;
  }

  /** Drops what the capture has released. */
  public void purge() {
    purged = released;
  }

  public long barrier() {
    return append(List.of(new Entry.Barrier("")));
  }

  /** Returns the position after the transaction. */
  long append(List<Entry> changes) {
    synchronized (database) {
      List<Entry> entries = new ArrayList<>(List.of(new Entry.Begin(end(), end(), end(), "")));
      entries.addAll(changes);
      entries.add(new Entry.Commit());
      commits.add(
          new Commit(
              entries,
              database.tables().values().stream()
                  .filter(table -> captured.contains(table.definition().sourceId()))
                  .toList()));
      return end();
    }
  }
}
