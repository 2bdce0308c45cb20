package io.strait.node.connector.mysql.capture.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.sql.Sql;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One server's binary log: where it stands, and ways to read it. */
public final class LogServer {
  static final long FIRST_EVENT = 4;

  /** A reader with no id gets the log up to its present end. */
  private static final long NO_ID = 0;

  /** Offsets have 32 bits, though one transaction can make a file longer than that. */
  static final long LONGEST_ADDRESSABLE = 1L << 32;

  record LogFile(String name, long size) {
    String stem() {
      return name.substring(0, name.lastIndexOf('.'));
    }

    long number() {
      return Long.parseLong(name.substring(name.lastIndexOf('.') + 1));
    }
  }

  /** Where the log ends, and the databases that binlog_do_db and binlog_ignore_db name. */
  public record Status(LogPlace end, List<String> only, List<String> ignored) {
    public boolean leavesOut(String database) {
      return only.isEmpty() ? ignored.contains(database) : !only.contains(database);
    }
  }

  private final Access access;
  private final JdbcSession session;
  private final boolean mariaDb;
  private final long serverId;

  /** The session answers questions; each stream has one of its own, in the access's scope. */
  public LogServer(Access access, JdbcSession session) {
    this.access = access;
    this.session = session;
    mariaDb = session.call(MySqlVendor::isMariaDb);
    serverId = session.call(open -> Sql.number(open, "select @@server_id"));
  }

  /** The end of the log. */
  public LogCursor end(long era) {
    return after(presentGtids(), era);
  }

  /** For GTIDs of this server's history. */
  LogCursor after(String gtids, long era) {
    List<LogFile> files = files();
    String file = files.get(files.size() - 1).name();
    LogEvent first = eventAt(file, FIRST_EVENT);
    return new LogCursor(
        era,
        Gtids.parse(gtids, mariaDb),
        new LogCursor.Witness(serverId, file, FIRST_EVENT, first.seconds()),
        serverId);
  }

  /** Among the files that the server has now. */
  public LogSearch search(long era) {
    return new LogSearch(this, session, mariaDb, era);
  }

  /** Whether the server has purged transactions that follow the cursor. */
  public boolean hasPurgedAfter(LogCursor cursor) {
    return search(LogCursor.eraOf(cursor.csn())).earliest().csn() > cursor.csn();
  }

  /** A cursor in the first era that only counts; no reading can resume from it. */
  public LogCursor cursorAfter(String gtids) {
    return new LogCursor(
        0, Gtids.parse(gtids, mariaDb), new LogCursor.Witness(serverId, "", 0, 0), serverId);
  }

  public Status status() {
    return session
        .call(
            open ->
                Sql.first(
                    open,
                    mariaDb
                            || open.getMetaData()
                                .getDatabaseProductVersion()
                                .matches("8\\.[01]\\..*")
                        ? "show master status"
                        : "show binary log status",
                    row ->
                        new Status(
                            new LogPlace(row.getString(1), row.getLong(2)),
                            names(row.getString(3)),
                            names(row.getString(4)))))
        .orElseThrow();
  }

  private static List<String> names(String list) {
    return Stream.of(list.split(",", -1)).filter(name -> !name.isEmpty()).toList();
  }

  /** The commit number that covers all that has been logged. */
  public long present(long era) {
    return csnAfter(presentGtids(), era);
  }

  /** The commit number that covers these GTIDs. */
  public long csnAfter(String gtids, long era) {
    return LogCursor.after(era, Gtids.parse(gtids, mariaDb));
  }

  /** Fails unless the position is one of this server's history. */
  public LogCursor resume(Position position) {
    LogCursor cursor = inThisHistory(position);
    LogCursor.Witness witness = cursor.witness();
    String missing = missingAfter(cursor);
    if (!missing.isEmpty()
        && witness.serverId() == serverId
        && fileNamed(witness.file()).isPresent()) {
      throw LogFaults.neverLogged(missing);
    }
    return cursor;
  }

  /** Empty unless the position is one of this server's history. */
  public Optional<LogCursor> recognize(Position position) {
    try {
      return Optional.of(inThisHistory(position));
    } catch (Fault fault) {
      if (fault.code() != Code.SOURCE_HISTORY_CHANGED) {
        throw fault;
      }
      return Optional.empty();
    }
  }

  private LogCursor inThisHistory(Position position) {
    LogCursor cursor = LogCursor.parse(position, mariaDb, serverId);
    checkGtids(cursor);
    LogCursor.Witness witness = cursor.witness();
    if (witness.serverId() == serverId && !stillHas(witness)) {
      throw LogFaults.otherHistory(
          witness.file() + " no longer has the event that was read at " + witness.offset());
    }
    return cursor;
  }

  /** The GTIDs beyond the cursor that MySQL counts as purged; empty if there are none. */
  public String missingAfter(LogCursor cursor) {
    return session.call(cursor.gtids()::missingFromLog);
  }

  public void checkGtids(LogCursor cursor) {
    if (!session.call(cursor.gtids()::isPartOfLog)) {
      throw LogFaults.otherHistory("it lacks " + cursor);
    }
  }

  /** All that follows, for ever. The server ends an earlier reader of the same name. */
  public GroupReader follow(LogCursor from, String readerName) {
    // Replicas are usually given small numbers, or ones that fit in 31 bits.
    long readerId =
        Integer.toUnsignedLong(
            UUID.nameUUIDFromBytes(readerName.getBytes(UTF_8)).hashCode() | Integer.MIN_VALUE);
    String place = from.toString();
    return new GroupReader(
        stream(
            open -> from.gtids().request(open, readerId),
            reason ->
                reason.contains("purged")
                    ? LogFaults.purged("what follows " + place)
                    : reason.contains("GTID")
                        ? LogFaults.otherHistory(
                            "asked for what follows " + place + ", it answers: " + reason)
                        : unsent(reason)),
        true);
  }

  /**
   * All from a place up to the end of the log. The place is asked for once the session is open, so
   * that the end is where the log stood just after that.
   */
  public GroupReader readToEnd(Supplier<LogPlace> start) {
    return new GroupReader(
        stream(
            open -> {
              LogPlace place = start.get();
              if (place.offset() >= LONGEST_ADDRESSABLE) {
                throw new Fault(
                    Code.SOURCE_TABLE_BUSY, "The source is logging a very large transaction.", "");
              }
              return DumpCommands.from(place.file(), place.offset(), NO_ID);
            },
            LogServer::unsent),
        false);
  }

  /** The group's content, from memory if it is held there. */
  public GroupEvents events(EventGroup group) {
    List<LogEvent> held = group.heldEvents();
    if (held != null) {
      Iterator<LogEvent> events = held.iterator();
      return () -> events.hasNext() ? events.next() : null;
    }
    LogFile file =
        fileNamed(group.file())
            .orElseThrow(() -> LogFaults.purged("a transaction in " + group.file()));
    return new Reread(
        group,
        streamFrom(
            file.name(),
            file.size() < LONGEST_ADDRESSABLE ? group.gtid().offset() : FIRST_EVENT,
            LogServer::unsent));
  }

  /**
   * Searches backwards for what an XA COMMIT commits. Empty if the log shows that its first phase
   * changed nothing.
   */
  public Optional<EventGroup> preparedFor(EventGroup commit) {
    long newest = new LogFile(commit.file(), 0).number();
    List<LogFile> files = files().stream().filter(file -> file.number() <= newest).toList();
    for (int i = files.size() - 1; i >= 0; i--) {
      EventGroup last = null;
      String file = files.get(i).name();
      try (GroupReader groups =
          new GroupReader(streamFrom(file, FIRST_EVENT, LogServer::unsent), false)) {
        for (EventGroup group = groups.next();
            group != null && group.file().equals(file) && !commit.beginsWith(group.gtid());
            group = groups.next()) {
          last = group.xid().equals(commit.xid()) ? group : last;
        }
      }
      if (last != null || files.get(i).number() == 1) {
        return Optional.ofNullable(last)
            .filter(group -> group.outcome() == EventGroup.Outcome.XA_PREPARED);
      }
    }
    throw LogFaults.purged("the rows of the XA transaction " + commit.xid());
  }

  private String presentGtids() {
    return session.call(
        open ->
            Sql.text(
                open,
                mariaDb ? "select @@global.gtid_binlog_pos" : "select @@global.gtid_executed"));
  }

  /** Whether the login has the right to. */
  public boolean mayBeRead() {
    try (EventStream stream = streamFrom("", FIRST_EVENT, LogServer::unsent)) {
      return stream.next() != null;
    } catch (Fault fault) {
      if (!String.valueOf(fault.getMessage()).contains("Access denied")) {
        throw fault;
      }
      return false;
    }
  }

  List<LogFile> files() {
    return session.call(
        open ->
            Sql.list(
                open, "show binary logs", row -> new LogFile(row.getString(1), row.getLong(2))));
  }

  private Optional<LogFile> fileNamed(String name) {
    return files().stream().filter(file -> file.name().equals(name)).findFirst();
  }

  /** A file that has been purged cannot say otherwise. */
  private boolean stillHas(LogCursor.Witness witness) {
    List<LogFile> files = files();
    LogFile named = new LogFile(witness.file(), 0);
    LogFile file =
        files.stream().filter(any -> any.name().equals(named.name())).findFirst().orElse(null);
    if (file == null) {
      return !files.get(0).stem().equals(named.stem()) || named.number() < files.get(0).number();
    } else if (file.size() >= LONGEST_ADDRESSABLE || file.size() <= witness.offset()) {
      return file.size() >= LONGEST_ADDRESSABLE;
    }
    LogEvent event = eventAt(witness.file(), witness.offset());
    return event.offset() == witness.offset() && event.seconds() == witness.seconds();
  }

  LogEvent eventAt(String file, long offset) {
    try (EventStream stream =
        streamFrom(
            file,
            offset,
            reason -> LogFaults.otherHistory("no event begins at " + offset + " in " + file))) {
      for (LogEvent event = stream.next(); event != null; event = stream.next()) {
        if (event.type() == LogEvent.FORMAT
            ? offset == FIRST_EVENT
            : !event.isArtificial() && event.offset() >= offset) {
          return event;
        }
      }
      throw stream.brokenOff();
    }
  }

  private EventStream streamFrom(String file, long offset, Function<String, Fault> refusal) {
    return stream(open -> DumpCommands.from(file, offset, NO_ID), refusal);
  }

  private EventStream stream(Sql.Work<byte[]> request, Function<String, Fault> refusal) {
    return new EventStream(MySqlVendor.open(access), request, refusal);
  }

  private static Fault unsent(String reason) {
    return LogFaults.unreadable("a place at which the server stops, saying: " + reason);
  }
}
