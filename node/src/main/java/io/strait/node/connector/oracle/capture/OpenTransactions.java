package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that the connector holds in memory until they end. All extracts of a node share
 * one allowance, and the one that would exceed it abends.
 */
final class OpenTransactions implements AutoCloseable {
  static final long LIMIT = Runtime.getRuntime().maxMemory() / 4;

  /** What the connector keeps for a change, besides two bytes for each of its characters. */
  private static final int BYTES_PER_CHANGE = 400;

  private static final AtomicLong HELD_ON_NODE = new AtomicLong();

  /** What is known of one. */
  static final class Open {
    boolean excluded;

    /** Whether its start has been mined. */
    boolean begun;

    /** A captured table that it has changed. */
    @Nullable CapturedTable changed;

    private long bytes;
    private @Nullable Fault trouble;
    private long troubleFrom = Long.MAX_VALUE;

    /** It cannot be carried, should it commit at this SCN or later. */
    void failFrom(long scn, Fault fault) {
      if (scn < troubleFrom) {
        troubleFrom = scn;
        trouble = fault;
      }
    }

    void commitAt(long scn) {
      if (trouble != null && scn >= troubleFrom) {
        throw trouble;
      }
    }
  }

  private final Map<String, Open> open = new HashMap<>();
  private final int copies;
  private boolean closed;

  /** Each change counts as many times as it is held at once. */
  OpenTransactions(int copies) {
    this.copies = copies;
  }

  synchronized Open get(String id) {
    return open.computeIfAbsent(id, any -> new Open());
  }

  synchronized void add(String id, int characters) {
    if (closed) {
      return;
    }
    long bytes = copies * (BYTES_PER_CHANGE + 2L * characters);
    get(id).bytes += bytes;
    if (HELD_ON_NODE.addAndGet(bytes) > LIMIT) {
      String largest =
          Collections.max(open.keySet(), Comparator.comparingLong(each -> get(each).bytes));
      throw new Fault(
          Code.ROW_TOO_LARGE,
          "Open Oracle transactions need more than this node's limit of %s; the one with XID %s has %s so far."
              .formatted(Words.size(LIMIT), largest, Words.size(get(largest).bytes)),
          "The limit is a quarter of the heap: give the nodes a larger -Xmx in JAVA_OPTS, then START the extract.");
    }
  }

  synchronized @Nullable Open end(String id) {
    Open ended = open.remove(id);
    if (ended != null) {
      HELD_ON_NODE.addAndGet(-ended.bytes);
    }
    return ended;
  }

  /** LogMiner may know only the undo slot of a transaction that rolls back. */
  synchronized void rollBack(String id) {
    if (end(id) == null && id.matches("\\p{XDigit}{8}f{8}")) {
      String slot = id.substring(0, 8);
      open.keySet().stream().filter(each -> each.startsWith(slot)).toList().forEach(this::end);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(open.keySet()).forEach(this::end);
  }
}
