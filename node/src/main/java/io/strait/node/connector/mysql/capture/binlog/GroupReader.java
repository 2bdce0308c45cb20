package io.strait.node.connector.mysql.capture.binlog;

import io.strait.node.support.memory.RowLimit;
import io.strait.persistence.change.TableName;
import org.jspecify.annotations.Nullable;

/** The log as whole groups. One that a crash of the server has cut short is dropped. */
public final class GroupReader implements AutoCloseable {
  private final EventStream stream;
  private final boolean waits;
  private Runnable onRotation = () -> {};

  GroupReader(EventStream stream, boolean waits) {
    this.stream = stream;
    this.waits = waits;
  }

  /** Called on the reading thread when the server has begun a new file. */
  public void onRotation(Runnable action) {
    onRotation = action;
  }

  /** Null at the end of the log, which a reader that waits never reaches. */
  public @Nullable EventGroup next() {
    GroupFraming open = null;
    while (open == null || !open.hasEnded()) {
      LogEvent event = nextEvent(open);
      if (event == null && waits) {
        throw stream.brokenOff();
      } else if (event == null) {
        return null;
      }
      switch (event.type()) {
        case LogEvent.MARIADB_GTID, LogEvent.MYSQL_GTID, LogEvent.TAGGED_GTID ->
            open = new GroupFraming(event, stream.file());
        case LogEvent.HEARTBEAT, LogEvent.HEARTBEAT_2 -> {}
        case LogEvent.FORMAT, LogEvent.ROTATE -> {
          open = null;
          if (event.type() == LogEvent.ROTATE && !event.isArtificial()) {
            onRotation.run();
          }
        }
        case LogEvent.ANONYMOUS_GTID ->
            throw LogFaults.unreadable("a transaction without a GTID", "Keep gtid_mode ON.");
        case LogEvent.INCIDENT ->
            throw LogFaults.unreadable(
                "an incident, by which the server says that changes are missing from it");
        default -> {
          if (open == null && !event.isIncidental()) {
            throw LogFaults.unreadable(
                "an event of type " + event.type() + " outside any transaction");
          } else if (open != null && open.isContent(event)) {
            open.group().add(event);
          }
        }
      }
      event = null; // it can be large, and the next may have to wait for memory
    }
    return open.group();
  }

  /** Where the last group ended in its file; 0 if the server did not say. */
  long offset() {
    return stream.offset();
  }

  private @Nullable LogEvent nextEvent(@Nullable GroupFraming open) {
    try {
      return stream.next();
    } catch (Packets.TooLarge e) {
      LogEvent map = open == null ? null : open.group().lastMap();
      throw RowLimit.exceededBy(map == null ? "the source" : tableOf(map.body()).toString());
    }
  }

  /** Reads the start of a table map. */
  public static TableName tableOf(ByteCursor map) {
    map.take(8);
    String schema = map.text(map.octet());
    map.take(1);
    String name = map.text(map.octet());
    map.take(1);
    return new TableName(schema, name);
  }

  @Override
  public void close() {
    stream.close();
  }
}
