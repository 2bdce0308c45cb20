package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.LogServer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** XA transactions, whose rows are logged when they are prepared and count when they commit. */
final class PreparedTransactions {
  private static final int MOST_HELD_BYTES = 8 << 20;

  private final LogServer log;
  private final Map<String, EventGroup> byXid = new HashMap<>();
  private long heldBytes;

  PreparedTransactions(LogServer log) {
    this.log = log;
  }

  /** The group whose events take effect with this one, if any. */
  @Nullable EventGroup contentOf(EventGroup group) {
    return switch (group.outcome()) {
      case COMMITTED, ROLLED_BACK -> group;
      case NOTHING -> null;
      case XA_PREPARED -> {
        if (heldBytes > MOST_HELD_BYTES) {
          group.letGo();
        }
        heldBytes += group.heldBytes();
        byXid.put(group.xid(), group);
        yield null;
      }
      case XA_ROLLED_BACK -> {
        take(group.xid());
        yield null;
      }
      // One that was prepared before this run began is looked up in the log.
      case XA_COMMITTED -> take(group.xid()).or(() -> log.preparedFor(group)).orElse(null);
    };
  }

  private Optional<EventGroup> take(String xid) {
    Optional<EventGroup> prepared = Optional.ofNullable(byXid.remove(xid));
    heldBytes -= prepared.map(EventGroup::heldBytes).orElse(0);
    return prepared;
  }
}
