package io.strait.persistence.trail;

import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.TrailCipher;
import io.strait.persistence.format.TrailEventFormat;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads and purges trails straight in the journal's table. Pekko's read journal would skip purged
 * events in silence and poll for new ones, and its typed API cannot purge in small steps.
 */
public final class TrailStore implements StoredEvents {
  private static final int EVENTS_PER_READ = 256;
  private static final int BYTES_PER_READ = 1 << 20;
  private static final int EVENTS_PER_PURGE = 64;

  /** The most that Oracle gives of a BLOB in SQL. */
  private static final int OUTLINE_BYTES = 2000;

  /** The events that a trail still has. One that has never had any is 1 to 0. */
  public record Extent(long first, long last, long bytes) {}

  /** When an event was stored, and the trail's size through it. */
  public record Mark(long number, Instant storedAt, long bytesThrough) {}

  private final Journal journal;

  private final TrailCipher cipher;

  public TrailStore(Journal journal, TrailCipher cipher) {
    this.cipher = cipher;
    this.journal = journal;
  }

  @Override
  public boolean isShared() {
    return journal.dialect().shared();
  }

  static String persistenceId(String trail) {
    return "trail|" + trail;
  }

  /** The next events from this number on, about a megabyte of them; not checked for holes. */
  public List<TrailEvent> read(String trail, long from) {
    return read(trail, from, Integer.MAX_VALUE);
  }

  @Override
  public List<TrailEvent> read(String trail, long from, long largest) {
    String query =
        """
        select event_ser_manifest, event_payload from event_journal
        where persistence_id = ? and sequence_number between ? and (
          select max(sequence_number) from (
            select sequence_number, sum(own_size) over (order by sequence_number) - own_size as preceding_size
            from (select sequence_number, length(event_payload) as own_size from event_journal
                  where persistence_id = ? and sequence_number >= ?
                  order by sequence_number%s) sized) totals
          where preceding_size < ?)
          and length(event_payload) <= ?
        order by sequence_number"""
            .formatted(journal.syntax().limit("?"));
    String id = persistenceId(trail);
    return journal.call(
        open ->
            Sql.list(
                open,
                query,
                this::event,
                id,
                from,
                id,
                from,
                EVENTS_PER_READ,
                BYTES_PER_READ,
                largest));
  }

  @Override
  public Optional<Outline> outlineFrom(String trail, long number) {
    return outline(trail, "", number);
  }

  private Optional<Outline> outline(String trail, String direction, long number) {
    String query =
        "select event_ser_manifest, length(event_payload), "
            + journal.syntax().firstBytes("event_payload", OUTLINE_BYTES)
            + " from event_journal where persistence_id = ? and sequence_number >= ?"
            + " order by sequence_number "
            + direction
            + journal.syntax().limit("1");
    return journal.call(
        open -> Sql.first(open, query, TrailStore::outline, persistenceId(trail), number));
  }

  private static Outline outline(ResultSet row) throws SQLException {
    TrailEventFormat.Start start = TrailEventFormat.start(row.getString(1), row.getBytes(3));
    return new Outline(start.id(), Math.max(row.getLong(2), start.rawLength()), start.encrypted());
  }

  /** Whether the trail's first or last retained event is encrypted. */
  public boolean isEncrypted(String trail) {
    return Stream.of("", "desc")
        .anyMatch(end -> outline(trail, end, 0).filter(Outline::encrypted).isPresent());
  }

  @Override
  public Optional<TrailEvent> event(String trail, long number) {
    String query =
        "select event_ser_manifest, event_payload from event_journal"
            + " where persistence_id = ? and sequence_number = ?";
    return journal.call(open -> Sql.first(open, query, this::event, persistenceId(trail), number));
  }

  @Override
  public long last(String trail) {
    return extent(trail).last();
  }

  public Extent extent(String trail) {
    Optional<Mark> first = mark(trail, "", 0);
    Optional<Mark> last = mark(trail, "desc", 0);
    if (first.isEmpty() || last.isEmpty()) {
      return new Extent(1, 0, 0);
    }
    long before = first.get().number() == 1 ? 0 : first.get().bytesThrough();
    return new Extent(
        first.get().number(), last.get().number(), last.get().bytesThrough() - before);
  }

  /** The size of the events after the first retained one with at least this number. */
  public long bytesAfter(String trail, long number) {
    Optional<Mark> last = mark(trail, "desc", 0).filter(end -> end.number() > number);
    return last.flatMap(
            end -> markFrom(trail, number).map(first -> end.bytesThrough() - first.bytesThrough()))
        .orElse(0L);
  }

  /** The first retained event with at least this number. */
  public Optional<Mark> markFrom(String trail, long number) {
    return mark(trail, "", number);
  }

  /**
   * The highest event that purge may remove whatever the readers need. The writer recovers from its
   * latest snapshot and the events after it, and the journal takes its next number from the last.
   */
  public long purgeableThrough(String trail) {
    String query = "select max(sequence_number) from snapshot where persistence_id = ?";
    return journal.call(open -> Sql.number(open, query, persistenceId(trail))) - 1;
  }

  /** Removes events in small transactions, so that writers are not held up. */
  public void purge(String trail, long through) {
    String statement =
        "delete from event_journal where persistence_id = ? and sequence_number between ? and ?";
    for (long from = extent(trail).first(); from <= through; from += EVENTS_PER_PURGE) {
      long first = from;
      long last = Math.min(through, from + EVENTS_PER_PURGE - 1);
      journal.call(open -> Sql.update(open, statement, persistenceId(trail), first, last));
    }
  }

  /** Lets the space of purged events be used again. */
  public void reclaim() {
    try (Connection apart = journal.connectApart()) {
      journal.dialect().reclaim(apart);
    } catch (SQLException e) {
      throw new JournalException(e);
    }
  }

  public void delete(String trail) {
    purge(trail, purgeableThrough(trail));
    journal.forget(persistenceId(trail));
  }

  private Optional<Mark> mark(String trail, String direction, long from) {
    String query =
        "select sequence_number, write_timestamp, "
            + journal.syntax().firstBytes("event_payload", TrailEventFormat.SIZE_PREFIX)
            + " from event_journal where persistence_id = ? and sequence_number >= ?"
            + " order by sequence_number "
            + direction
            + journal.syntax().limit("1");
    return journal.call(
        open ->
            Sql.first(
                open,
                query,
                row ->
                    new Mark(
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        TrailEventFormat.bytesThrough(row.getBytes(3))),
                persistenceId(trail),
                from));
  }

  private TrailEvent event(ResultSet row) throws SQLException {
    return TrailEventFormat.decode(row.getString(1), row.getBytes(2), cipher);
  }
}
