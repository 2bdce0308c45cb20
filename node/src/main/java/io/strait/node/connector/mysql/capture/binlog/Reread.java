package io.strait.node.connector.mysql.capture.binlog;

import org.jspecify.annotations.Nullable;

/** The content of a group that was too large to hold, from a stream that begins at or before it. */
final class Reread implements GroupEvents {
  private final EventGroup group;
  private final EventStream stream;
  private @Nullable GroupFraming framing;

  Reread(EventGroup group, EventStream stream) {
    this.group = group;
    this.stream = stream;
  }

  @Override
  public @Nullable LogEvent next() {
    while (framing == null || !framing.hasEnded()) {
      LogEvent event = stream.next();
      if (event == null) {
        throw stream.brokenOff();
      } else if (framing == null) {
        framing = group.beginsWith(event) ? new GroupFraming(event, stream.file()) : null;
      } else if (framing.isContent(event)) {
        return event;
      }
    }
    return null;
  }

  @Override
  public void close() {
    stream.close();
  }
}
