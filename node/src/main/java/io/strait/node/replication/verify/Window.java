package io.strait.node.replication.verify;

import static java.util.Objects.requireNonNull;

import io.strait.node.replication.transform.Entries;
import io.strait.node.spi.table.Cascade;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.TrailReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The transactions from the source's snapshot on, as far as the target's may have come. */
final class Window {
  private static final long MOST_BYTES = 48 << 20;

  private final List<List<Entry.RowChange>> transactions = new ArrayList<>();

  /** Tables that were altered or truncated, so that their changes alone do not tell their rows. */
  private final Set<Long> unsettled = new HashSet<>();

  /** Tables whose rows the source may have changed without logging them. */
  private final Set<TableName> cascaded = new HashSet<>();

  Window() {}

  Window(
      TrailReader reader, long firstEvent, long lastEvent, long snapshotPosition, Set<Long> tables)
      throws InterruptedException {
    EntryReader decoder = new EntryReader();
    List<Entry.RowChange> open = null;
    long bytes = 0;
    reader.seek(firstEvent);
    for (long next = firstEvent; next <= lastEvent; next++) {
      TrailEvent event;
      do {
        event = reader.next(Duration.ofSeconds(10));
      } while (event == null && reader.isWaitingForRoom());
      for (Entry entry : decoder.read(requireNonNull(event).batch())) {
        if (entry instanceof Entry.Begin begin) {
          open = begin.csn() < snapshotPosition ? null : new ArrayList<>();
        } else if (open != null && entry instanceof Entry.Commit) {
          transactions.add(open);
          open = null;
        } else if (open != null && entry instanceof Entry.RowChange change) {
          long table = change.table().sourceId();
          Cascade.setOffBy(change).forEach(cascade -> cascaded.add(cascade.child()));
          if (tables.contains(table) && (bytes += change.size() + 100L) <= MOST_BYTES) {
            open.add(change);
          } else if (tables.contains(table)) {
            unsettled.add(table);
          }
        } else if (open != null) {
          Entries.tablesOf(entry).forEach(table -> unsettled.add(table.sourceId()));
        }
      }
    }
  }

  boolean explains(long table) {
    return !unsettled.contains(table);
  }

  boolean hasCascadeInto(TableName table) {
    return cascaded.contains(table);
  }

  List<List<Entry.RowChange>> transactions() {
    return transactions;
  }
}
