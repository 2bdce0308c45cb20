package io.strait.node.connector.oracle.capture;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * One instance's redo, and the logs of it that the control file knows.
 *
 * @param written the SCN of the last redo that is on disk; for a closed thread, of its last redo
 * @param logs by sequence
 */
record RedoThread(
    int number,
    boolean open,
    long enabled,
    long disabled,
    long written,
    NavigableMap<Long, Log> logs) {
  /** It has the redo from one SCN until before the next. One without a file has been deleted. */
  record Log(long sequence, long first, long next, @Nullable String file) {}

  /** From the newest log back to the first gap. */
  List<Log> unbroken() {
    List<Log> found = new ArrayList<>();
    for (Log log : logs.descendingMap().values()) {
      if (log.file() == null || log.sequence() != logs.lastKey() - found.size()) {
        break;
      }
      found.add(log);
    }
    return found;
  }

  /** The lowest SCN after which none of its redo is missing. */
  long completeAfter() {
    List<Log> unbroken = unbroken();
    if (unbroken.isEmpty() || (!open && unbroken.get(0).next() < written)) {
      return written;
    }
    Log oldest = unbroken.get(unbroken.size() - 1);
    Log before = logs.get(oldest.sequence() - 1);
    // A thread writes nothing while it is closed or disabled, so its logs need not adjoin.
    long missing =
        before != null ? before.next() : enabled >= oldest.first() ? disabled : oldest.first();
    return open ? missing : Math.min(missing, written);
  }

  /** The logs that have redo after this SCN, the oldest last. */
  List<Log> after(long scn) {
    return !open && written <= scn
        ? List.of()
        : unbroken().stream().filter(log -> log.next() > scn).toList();
  }
}
