package io.strait.node.connector.mysql.capture.binlog;

import io.strait.node.connector.mysql.capture.binlog.EventGroup.Outcome;

/** Tells, event by event, what belongs to a group and where the group ends. */
final class GroupFraming {
  private static final int STANDALONE = 1;
  private static final int HAS_COMMIT_ID = 2;
  private static final int XA = 64 | 128;
  private static final int START_OR_ROLLBACK_OF_ALTER = 2 | 8;

  private final EventGroup group;
  private boolean standalone = true;
  private boolean ended;

  GroupFraming(LogEvent gtid, String file) {
    group = new EventGroup(gtid, file);
    if (gtid.type() == LogEvent.MARIADB_GTID) {
      ByteCursor body = gtid.body();
      body.take(12);
      int flags = body.octet();
      standalone = (flags & STANDALONE) != 0;
      body.take((flags & HAS_COMMIT_ID) != 0 ? 8 : 0);
      if ((flags & XA) == 0
          && body.left() > 0
          && (body.octet() & START_OR_ROLLBACK_OF_ALTER) != 0) {
        group.setOutcome(Outcome.NOTHING);
      }
    }
  }

  EventGroup group() {
    return group;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Returns whether the event is of the group's content, and not a part of its frame. */
  boolean isContent(LogEvent event) {
    switch (event.type()) {
      case LogEvent.QUERY -> {
        return isContent(event.statement());
      }
      case LogEvent.XID -> end(Outcome.COMMITTED);
      case LogEvent.XA_PREPARE ->
          end(event.body().octet() == 0 ? Outcome.XA_PREPARED : Outcome.COMMITTED);
      default -> {
        return !event.isIncidental();
      }
    }
    return false;
  }

  // The server writes these statements itself, so their spelling is fixed.
  private boolean isContent(ByteCursor statement) {
    if (statement.is("BEGIN") || statement.startsWith("XA START ")) {
      standalone = false;
    } else if (statement.is("COMMIT")) {
      end(Outcome.COMMITTED);
    } else if (statement.is("ROLLBACK")) {
      end(Outcome.ROLLED_BACK);
    } else if (statement.startsWith("XA END ")) {
      group.setXid(statement, "XA END ");
    } else if (statement.startsWith("XA COMMIT ")) {
      group.setXid(statement, "XA COMMIT ");
      end(Outcome.XA_COMMITTED);
    } else if (statement.startsWith("XA ROLLBACK ")) {
      group.setXid(statement, "XA ROLLBACK ");
      end(Outcome.XA_ROLLED_BACK);
    } else {
      ended = standalone;
      return true;
    }
    return false;
  }

  private void end(Outcome outcome) {
    group.setOutcome(outcome);
    ended = true;
  }
}
