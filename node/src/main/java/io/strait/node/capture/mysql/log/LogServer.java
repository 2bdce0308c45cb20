package io.strait.node.capture.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import io.strait.node.database.Access;
import io.strait.node.jdbc.JdbcSession;
import io.strait.node.jdbc.MySqlVendor;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** One server's binary log: where it stands, and ways to read it. */
public final class LogServer {
  static final long FIRST_EVENT = 4;

  /** A reader with no id gets the log up to its present end. */
  private static final long NO_ID = 0;

  /** Offsets have 32 bits, though one transaction can make a file longer than that. */
  private static final long LONGEST_ADDRESSABLE = 1L << 32;

  record LogFile(String name, long size) {
    String stem() {
      return name.substring(0, name.lastIndexOf('.'));
    }

    long number() {
      return Long.parseLong(name.substring(name.lastIndexOf('.') + 1));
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
    Gtids gtids = Gtids.parse(presentGtids(), mariaDb);
    List<LogFile> files = files();
    String file = files.get(files.size() - 1).name();
    LogEvent first = eventAt(file, FIRST_EVENT);
    return new LogCursor(
        era, gtids, new LogCursor.Witness(serverId, file, FIRST_EVENT, first.seconds()), serverId);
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
    LogCursor cursor = LogCursor.parse(position, mariaDb, serverId);
    checkGtids(cursor);
    LogCursor.Witness witness = cursor.witness();
    if (witness.serverId() == serverId && !stillHas(witness)) {
      throw LogFaults.otherHistory(
          witness.file() + " no longer has the event that was read at " + witness.offset());
    }
    return cursor;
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

  /** The group's content, from memory if it is held there. */
  public GroupEvents events(EventGroup group) {
    List<LogEvent> held = group.heldEvents();
    if (held != null) {
      Iterator<LogEvent> events = held.iterator();
      return () -> events.hasNext() ? events.next() : null;
    }
    LogFile file =
        files().stream()
            .filter(any -> any.name().equals(group.file()))
            .findFirst()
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

  public String presentGtids() {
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

  private List<LogFile> files() {
    return session.call(
        open ->
            Sql.list(
                open, "show binary logs", row -> new LogFile(row.getString(1), row.getLong(2))));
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

  private LogEvent eventAt(String file, long offset) {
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

  private interface Request {
    byte[] prepare(Connection session) throws SQLException, IOException;
  }

  private EventStream streamFrom(String file, long offset, Function<String, Fault> refusal) {
    return stream(open -> new DumpBinaryLogCommand(NO_ID, file, offset).toByteArray(), refusal);
  }

  private EventStream stream(Request request, Function<String, Fault> refusal) {
    return new EventStream(
        JdbcSession.open(access),
        open -> {
          try {
            return request.prepare(open);
          } catch (IOException inMemory) {
            throw new UncheckedIOException(inMemory);
          }
        },
        refusal);
  }

  private static Fault unsent(String reason) {
    return LogFaults.unreadable("a place at which the server stops, saying: " + reason);
  }
}
