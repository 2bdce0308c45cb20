package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.binlog.LogServer;
import io.strait.node.connector.mysql.capture.binlog.ReadAhead;
import io.strait.node.connector.mysql.capture.ddl.NotUnderstood;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.spi.capture.Source;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a server's binary log by GTID.
 *
 * <p>Nothing is ever written to the source. So a barrier is asked for in the journal, and is put
 * into the stream here, once all that was logged before it has passed.
 */
final class MySqlSource implements Source {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
  private static final Duration BETWEEN_RECORDS = Duration.ofSeconds(1);
  private static final Duration BETWEEN_GTID_CHECKS = Duration.ofSeconds(1);
  private static final Duration BETWEEN_PRUNINGS = Duration.ofMinutes(1);

  /** MariaDB's commit times are whole seconds. */
  private static final long BEHIND_MICROS = 1_500_000;

  private final Scope streams = new Scope();
  private final java.io.Closeable ending = streams::abort;
  private final Scope outer;
  private final LogServer log;
  private final CaptureHistory history;
  private final LogFollower follower;
  private final MappedTables mapped;
  private final PreparedTransactions prepared;
  private final ReadAhead groups;
  private final boolean logsCascades;
  private @Nullable TransactionReader open;
  private Position position;
  private Position released;
  private Position recorded;
  private long barriersServedThrough;
  private long lastCommitMicros = Long.MAX_VALUE;
  private long lookedAt = System.nanoTime();
  private long recordedAt = lookedAt;
  private long prunedAt = lookedAt;
  private long gtidsCheckedAt = lookedAt;
  private String missingAtLastLook = "";
  private volatile boolean stopped;

  MySqlSource(MySqlServer shared, CaptureHistory history, String capture, Position resume) {
    this.history = history;
    position = resume;
    released = resume;
    recorded = resume;
    outer = shared.access().scope();
    outer.add(ending);
    MySqlServer server = shared.within(streams);
    log = server.log();
    logsCascades = server.logsCascades();
    follower = new LogFollower(server, history.load(), resume);
    history.goBackTo(resume);
    refuseUnnoticedCascades();
    mapped = new MappedTables(server, follower.tables());
    prepared = new PreparedTransactions(log);
    // A new file is where a domain is deleted, which would set the commit numbers back.
    groups =
        new ReadAhead(
            log.follow(follower.cursor(), capture), () -> log.checkGtids(follower.cursor()));
  }

  @Override
  public boolean poll(Consumer<Entry> entries, Duration longest) {
    if (stopped) {
      throw new Fault(Code.DATABASE_UNAVAILABLE, "The reading of the log was broken off.", "");
    }
    try {
      return open == null ? pollBetweenTransactions(entries, longest) : step(open, entries);
    } catch (NotUnderstood e) {
      throw located(LogFaults.unreadable("a statement or a table with " + e.getMessage()));
    } catch (Fault fault) {
      throw fault.code() == Code.SOURCE_LOG_UNREADABLE ? located(fault) : fault;
    }
  }

  private boolean pollBetweenTransactions(Consumer<Entry> entries, Duration longest) {
    if (follower.isAtAlignment()) {
      emitOwn(follower.align(), entries);
      return true;
    }
    boolean unsettled = released.csn() < position.csn() || recorded.csn() < position.csn();
    if (unsettled
        && System.nanoTime() - lookedAt > BETWEEN_LOOKS.toNanos()
        && lookAround(entries)) {
      return true;
    }
    if (System.nanoTime() - gtidsCheckedAt > BETWEEN_GTID_CHECKS.toNanos()) {
      refuseUnloggedGtids();
    }
    EventGroup group =
        groups.next(unsettled && longest.compareTo(BETWEEN_LOOKS) > 0 ? BETWEEN_LOOKS : longest);
    if (group == null) {
      return false;
    }
    lastCommitMicros = group.commitMicros();
    mapped.trim();
    EventGroup content = prepared.contentOf(group);
    long csn = follower.cursor().pass(group);
    if (content == null) {
      reach();
    } else {
      open = new TransactionReader(log, follower, mapped, group, content, csn);
    }
    return true;
  }

  private boolean step(TransactionReader transaction, Consumer<Entry> entries) {
    if (!transaction.step(entries)) {
      transaction.close();
      open = null;
      reach();
      if (transaction.hasBegun()) {
        entries.accept(new Entry.Commit());
      }
    }
    return true;
  }

  /** Does what is due in the journal. Returns whether a barrier was passed on. */
  private boolean lookAround(Consumer<Entry> entries) {
    lookedAt = System.nanoTime();
    if (recorded.csn() < position.csn() && lookedAt - recordedAt > BETWEEN_RECORDS.toNanos()) {
      history.record(Map.of(), position);
      recorded = position;
      recordedAt = lookedAt;
    }
    if (lookedAt - prunedAt > BETWEEN_PRUNINGS.toNanos()) {
      prunedAt = lookedAt;
      history.prune(released);
    }
    long served = Math.max(barriersServedThrough, released.csn());
    if (history.barriers().stream().noneMatch(csn -> csn > served && csn <= position.csn())) {
      return false;
    }
    follower.cursor().passMark(position.csn());
    emitOwn(List.of(new Entry.Barrier("barrier")), entries);
    barriersServedThrough = position.csn();
    return true;
  }

  /** A transaction at the mark that the cursor has just passed. */
  private void emitOwn(List<Entry> content, Consumer<Entry> entries) {
    long micros = isBehind() ? lastCommitMicros : System.currentTimeMillis() * 1000;
    entries.accept(new Entry.Begin(follower.cursor().csn() - 1, micros, 0, ""));
    content.forEach(entries);
    reach();
    entries.accept(new Entry.Commit());
  }

  private void reach() {
    follower
        .tables()
        .temporary()
        .takeChanged()
        .ifPresent(all -> history.record(all, follower.cursor().position()));
    Map<Long, Optional<SourceTable>> changes = follower.tables().takeChanges();
    if (!changes.isEmpty()) {
      refuseUnnoticedCascades();
      history.record(changes, follower.cursor().position());
    }
    position = follower.cursor().position();
  }

  private void refuseUnnoticedCascades() {
    if (!logsCascades) {
      follower.requireParents();
    }
  }

  /**
   * GTIDs that are added to gtid_purged come with no event, and would set every later commit number
   * off. Those of a file that was purged just after it was sent are passed by the next look.
   */
  private void refuseUnloggedGtids() {
    String missing = log.missingAfter(follower.cursor());
    if (!missing.isEmpty() && missing.equals(missingAtLastLook)) {
      throw LogFaults.neverLogged(missing);
    }
    missingAtLastLook = missing;
    gtidsCheckedAt = System.nanoTime();
  }

  private Fault located(Fault fault) {
    return fault.at(
        "Source position " + position + "; the log was read up to " + follower.cursor() + ".");
  }

  @Override
  public boolean isBehind() {
    return (open != null || groups.holdsMore())
        && System.currentTimeMillis() * 1000 - lastCommitMicros > BEHIND_MICROS;
  }

  @Override
  public Position position() {
    return position;
  }

  @Override
  public void release(Position durable) {
    released = durable;
  }

  @Override
  public void stopReading() {
    stopped = true;
    streams.abort();
  }

  @Override
  public Stray explain(TableDefinition table) {
    return follower.awaitsAlignment()
        ? Stray.RELEASED
        : follower.tables().find(table.name()).isPresent() ? Stray.CAPTURED : Stray.DROPPED;
  }

  @Override
  public void close() {
    groups.close();
    if (open != null) {
      open.close();
    }
    outer.remove(ending);
  }
}
