package io.strait.node.connector.mysql.capture.binlog;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;

/** The reasons why a log cannot be followed further. */
public final class LogFaults {
  /** Those services remove logs by a setting of their own. A week is the most that RDS allows. */
  public static final String KEEP_LOG_ON_RDS =
      "CALL mysql.rds_set_configuration('binlog retention hours', 168);";

  private static final String START_ANEW =
      "To go on from the present, give ALTER EXTRACT with BEGIN NOW, START it, and RELOAD its tables.";

  public static Fault unreadable(String what) {
    return unreadable(what, "");
  }

  /** The prevention is a sentence, or empty. */
  public static Fault unreadable(String what, String prevention) {
    return new Fault(
        Code.SOURCE_LOG_UNREADABLE,
        "The source's binary log has " + what + ".",
        (prevention + " " + START_ANEW).strip());
  }

  public static Fault purged(String needed) {
    return new Fault(
        Code.SOURCE_LOG_PURGED,
        "The source has purged the binary log that holds " + needed + ".",
        "Keep the log for longer: raise binlog_expire_logs_seconds, or on Amazon RDS and Aurora run "
            + KEEP_LOG_ON_RDS
            + " "
            + START_ANEW);
  }

  /** The GTIDs were added to gtid_purged by hand. */
  public static Fault neverLogged(String gtids) {
    return new Fault(
        Code.SOURCE_LOG_PURGED,
        "The source counts the transactions "
            + gtids
            + " as done, but its binary log does not have them. Importing a dump that sets"
            + " gtid_purged does that, and keeps the dump's rows out of the log too.",
        "Make such dumps with --set-gtid-purged=OFF. " + START_ANEW);
  }

  static Fault otherHistory(String why) {
    return new Fault(
        Code.SOURCE_HISTORY_CHANGED,
        "The source's binary log is not the one that was read so far: "
            + why
            + ". It is another server, or was restored, or its log was reset.",
        "Point the connection at the right server, or at a replica that has caught up with it. "
            + START_ANEW);
  }

  private LogFaults() {}
}
