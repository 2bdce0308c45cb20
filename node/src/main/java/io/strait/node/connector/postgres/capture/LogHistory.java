package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.session.Session;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.sql.Sql;

/**
 * Which log a position is in. A restored or promoted server can reach the same numbers again with
 * other changes, so a position also names the server, its timeline, and the last commit read.
 *
 * @param lastCommit where that commit begins; 0 before the first
 * @param publication its number; 0 in a position that release 0.1.0 stored
 */
record LogHistory(
    String systemId, int timeline, long lastCommit, long lastCommitMicros, long publication) {
  /** What a replication session's server says of itself. */
  record Server(String systemId, int timeline, long flushed) {
    static Server of(Session replication) {
      return replication
          .call(
              open ->
                  Sql.first(
                      open,
                      "IDENTIFY_SYSTEM",
                      row ->
                          new Server(
                              row.getString(1), row.getInt(2), Slot.parseLsn(row.getString(3)))))
          .orElseThrow();
    }
  }

  static LogHistory of(Position position) {
    String[] parts = position.detail().split(" ", -1);
    return new LogHistory(
        parts[0],
        Integer.parseInt(parts[1]),
        Long.parseLong(parts[2]),
        Long.parseLong(parts[3]),
        parts.length > 4 ? Long.parseLong(parts[4]) : 0);
  }

  Position at(long csn) {
    return new Position(
        csn,
        systemId + " " + timeline + " " + lastCommit + " " + lastCommitMicros + " " + publication);
  }

  LogHistory after(long commit, long commitMicros) {
    return new LogHistory(systemId, timeline, commit, commitMicros, publication);
  }

  /** This history if it was read through that publication. */
  LogHistory through(Publication present) {
    long id = publication != 0 ? publication : present.id();
    present.checkIs(id);
    return new LogHistory(systemId, timeline, lastCommit, lastCommitMicros, id);
  }

  /** This history as the server continues it. Fails unless its log includes the position. */
  LogHistory continuedBy(Session replication, Position position) {
    Server server = Server.of(replication);
    if (!server.systemId().equals(systemId)) {
      throw changed("The source is another server than the one that was captured.", position);
    }
    if (server.timeline() != timeline && forkOf(replication, server) < position.csn()) {
      throw changed(
          "The source is on timeline "
              + server.timeline()
              + ", which left the captured one too early: it was promoted or restored.",
          position);
    }
    if (server.flushed() < position.csn()) {
      throw changed(
          "The source's log ends at "
              + Position.format(server.flushed())
              + ": it was restored to an earlier state.",
          position);
    }
    return new LogHistory(systemId, server.timeline(), lastCommit, lastCommitMicros, publication);
  }

  static Fault changed(String what, Position position) {
    return new Fault(
        Code.SOURCE_HISTORY_CHANGED,
        what + " The trail reaches " + position + ", and may hold changes that the source lacks.",
        "Point the connection at the right server, or else DELETE the extract and load the target"
            + " afresh (strait replicate with --overwrite).");
  }

  /** Where the server's history left this timeline; 0 if it was never on it. */
  private long forkOf(Session replication, Server server) {
    if (server.timeline() < timeline) {
      return 0;
    }
    String history =
        replication
            .call(
                open ->
                    Sql.first(
                        open, "TIMELINE_HISTORY " + server.timeline(), row -> row.getString(2)))
            .orElseThrow();
    return history
        .lines()
        .map(line -> line.split("\t", -1))
        .filter(fields -> fields[0].equals(String.valueOf(timeline)))
        .mapToLong(fields -> Slot.parseLsn(fields[1]))
        .findFirst()
        .orElse(0);
  }
}
