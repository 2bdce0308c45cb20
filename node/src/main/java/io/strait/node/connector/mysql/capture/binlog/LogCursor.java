package io.strait.node.connector.mysql.capture.binlog;

import io.strait.config.names.CommitNumbers;
import io.strait.persistence.change.Position;

/**
 * A place in the log, which moves on group by group.
 *
 * <p>A transaction's commit number is a thousand times the count of the GTIDs up to it, so it is
 * the same on a replica, and can be had from a snapshot. The numbers in between are for Strait's
 * own marks, which the log does not hold. A capture that begins anew begins a new era, so that its
 * numbers grow even if the server's were reset.
 */
public final class LogCursor {
  static final long STEP = 1000;
  private static final long ERA = CommitNumbers.ERA;

  /**
   * An event that was read, by which the same log is known again. GTIDs alone do not tell: a server
   * that was restored gives the same ones to other transactions.
   */
  record Witness(long serverId, String file, long offset, long seconds) {}

  private final long era;
  private final Gtids gtids;
  private final long serverId;
  private Witness witness;
  private long csn;

  LogCursor(long era, Gtids gtids, Witness witness, long serverId) {
    this.era = era;
    this.gtids = gtids;
    this.witness = witness;
    this.serverId = serverId;
    csn = after(era, gtids);
  }

  static LogCursor parse(Position position, boolean mariaDb, long serverId) {
    String[] parts = position.detail().split(";", 5);
    if (!parts[0].isEmpty() && parts[0].contains(":") == mariaDb) {
      throw LogFaults.otherHistory("the GTID position " + parts[0] + " is another product's");
    }
    Witness witness =
        new Witness(
            Long.parseLong(parts[1]), parts[4], Long.parseLong(parts[2]), Long.parseLong(parts[3]));
    LogCursor cursor =
        new LogCursor(eraOf(position.csn()), Gtids.parse(parts[0], mariaDb), witness, serverId);
    cursor.csn = position.csn();
    return cursor;
  }

  public static long eraOf(long csn) {
    return csn / ERA * ERA;
  }

  public static long eraAfter(long csn) {
    return eraOf(csn) + ERA;
  }

  /** Whether no transaction of the source lies between a position and a later mark. */
  public static boolean isNextTo(long position, long mark) {
    return mark / STEP <= position / STEP;
  }

  static long after(long era, Gtids gtids) {
    if (gtids.count() >= ERA / STEP) {
      throw LogFaults.unreadable("GTID numbers that add up to more than " + ERA / STEP);
    }
    return era + gtids.count() * STEP + 1;
  }

  /** Returns the group's commit number. */
  public long pass(EventGroup group) {
    gtids.add(group.gtid());
    witness = new Witness(serverId, group.file(), group.gtid().offset(), group.gtid().seconds());
    csn = after(era, gtids);
    return csn - 1;
  }

  public boolean hasPassed(EventGroup group) {
    return gtids.contains(group.gtid());
  }

  /** Passes one of Strait's own marks. */
  public void passMark(long mark) {
    csn = mark + 1;
  }

  public long csn() {
    return csn;
  }

  public Position position() {
    return new Position(
        csn,
        gtids
            + ";"
            + witness.serverId()
            + ";"
            + witness.offset()
            + ";"
            + witness.seconds()
            + ";"
            + witness.file());
  }

  Gtids gtids() {
    return gtids;
  }

  Witness witness() {
    return witness;
  }

  @Override
  public String toString() {
    return gtids.count() == 0 ? "the start of the log" : "GTID " + gtids;
  }
}
