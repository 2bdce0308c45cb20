package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.capture.PublicationComment.Polled;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds what no event trigger has described and no row will show: a partition that was detached,
 * attached or dropped, and a table whose values were rewritten.
 *
 * <p>Invariant: a change is announced in the transaction that stores the stamps that follow it, so
 * it is announced once, whoever polls and whatever crashes. Any login can send a log message, so
 * the message only marks the place, and what it announces is in the {@link PublicationComment}.
 */
final class CatalogPoll {
  /** The log message, under the capture's name. */
  static final String CHANGED = "changed";

  private final String capture;
  private final Selection selection;
  private final @Nullable DdlWatch watch;

  /** With a watch, whose triggers may be skipped, the changes are handed to it to describe. */
  CatalogPoll(String capture, Selection selection, @Nullable DdlWatch watch) {
    this.capture = capture;
    this.selection = selection;
    this.watch = watch;
  }

  /** Within a transaction. A selected table is stamped before it joins, so no change is missed. */
  void run(Connection open, SourceCatalog catalog) throws SQLException {
    PublicationComment comment = PublicationComment.readLocked(open, capture);
    Polled last = comment.polled();
    Set<Long> kept = new HashSet<>();
    catalog.tables(capture).stream()
        .filter(table -> table.published() || table.isIn(selection))
        .forEach(table -> kept.add(table.id()));
    Set<Long> wanted = new HashSet<>(kept);
    wanted.addAll(last.stamps().keySet());
    Map<Long, TableStamp> stamps =
        TableStamp.read(open, wanted, capture, watch == null ? "0" : watch.descriptionVersion());
    if (stamps.equals(last.stamps())) {
      return;
    }

    Set<Long> left = new TreeSet<>();
    Map<Long, List<PolledChange>> announced = unread(open, last.announced());
    if (watch != null) {
      handOver(open, watch, last.stamps(), stamps);
    } else {
      List<PolledChange> changes = compare(open, last, stamps, left);
      if (!changes.isEmpty()) {
        announced.put(Publication.emit(open, capture, CHANGED), changes);
      }
    }
    kept.addAll(left);
    stamps.values().stream()
        .filter(stamp -> kept.contains(stamp.id()))
        .toList()
        .forEach(stamp -> kept.addAll(stamp.ancestors()));
    stamps.keySet().retainAll(kept);
    comment.with(new Polled(stamps, left, announced)).write(open, capture);
  }

  private List<PolledChange> compare(
      Connection open, Polled last, Map<Long, TableStamp> stamps, Set<Long> left)
      throws SQLException {
    List<PolledChange> changes = new ArrayList<>();
    for (TableStamp was : last.stamps().values()) {
      TableStamp now = stamps.get(was.id());
      boolean hadLeft = last.left().contains(was.id());
      if (now == null) {
        if (was.parent() != null && stamps.containsKey(was.parent())) {
          changes.add(PolledChange.dropped(was));
        }
      } else if (now.isPublished()
          && (hadLeft || (was.isPublished() && was.listing() != now.listing()))) {
        changes.add(PolledChange.returned(now));
      } else {
        PolledChange.between(was, now).ifPresent(changes::add);
        boolean selected = selection.selects(now.lineage());
        if (now.isPublished() && !selected && now.ancestors().size() < was.ancestors().size()) {
          Sql.execute(
              open,
              "alter publication %s drop table only %s"
                  .formatted(Quote.name(capture), Quote.table(now.lineage().get(0))));
          left.add(was.id());
        } else if (hadLeft || (selected && was.isPublished() && !now.isPublished())) {
          left.add(was.id());
        }
      }
    }
    // A partition frees its bounds before another takes them, and a parent precedes its partitions.
    changes.sort(
        Comparator.comparing(
                (PolledChange change) -> !change.steps().contains(PolledChange.Step.DETACHED))
            .thenComparing(change -> change.steps().contains(PolledChange.Step.ATTACHED))
            .thenComparing(change -> change.after().size()));
    return changes;
  }

  private static void handOver(
      Connection open, DdlWatch watch, Map<Long, TableStamp> before, Map<Long, TableStamp> after)
      throws SQLException {
    for (TableStamp was : before.values()) {
      TableStamp now = after.get(was.id());
      if (now == null) {
        watch.describeLater(open, was.id(), false);
      } else if (now.described() == was.described()
          && !(now.hasPlaceOf(was)
              && now.lineage().equals(was.lineage())
              && now.columns().equals(was.columns()))) {
        watch.describeLater(open, was.id(), now.isRewrittenSince(was));
      }
    }
  }

  /** The slot never again reads a transaction that began before the place where it restarts. */
  private Map<Long, List<PolledChange>> unread(
      Connection open, Map<Long, List<PolledChange>> announced) throws SQLException {
    long restart =
        Sql.number(
            open,
            "select coalesce(max(restart_lsn - '0/0'), 0) from pg_replication_slots where slot_name = ?",
            capture);
    return new TreeMap<>(new TreeMap<>(announced).tailMap(restart));
  }
}
