package io.strait.node.connector.debezium;

import io.strait.config.api.Json;
import io.strait.node.spi.capture.Rewindable;
import io.strait.node.spi.capture.TransactionList;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.store.CaptureStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A capture's tables, in the journal. Anyone may change which are <em>wanted</em>. Only the reader
 * puts them <em>in force</em>, at a transaction of its choice, and it stores that before the
 * transaction can reach a trail: so the history is never behind a position that a trail holds.
 */
final class TableHistory {
  private static final String WANTED = "wanted ";
  private static final String IN_FORCE = "table ";
  private static final String REVISION = "revision";
  private static final String HISTORY = "history";
  private static final String RELEASED = "released";

  private final CaptureStore store;

  TableHistory(Journal journal, String capture) {
    store = new CaptureStore(journal, capture);
  }

  void begin(String history, List<CapturedTable> tables, String needed) {
    List<CaptureStore.Version> all = new ArrayList<>();
    for (CapturedTable table : tables) {
      all.add(version(WANTED, table, 0));
      all.add(version(IN_FORCE, table, 0));
    }
    all.add(new CaptureStore.Version(HISTORY, 0, history));
    all.add(new CaptureStore.Version(Rewindable.NEEDED, 0, needed));
    store.replaceAll(all);
  }

  void forget() {
    store.replaceAll(List.of());
  }

  String history() {
    return single(HISTORY);
  }

  /** Changes whenever the wanted tables do. */
  String revision() {
    return single(REVISION);
  }

  Map<Long, CapturedTable> wanted() {
    return latest(store.all(), WANTED, Long.MAX_VALUE);
  }

  void want(List<CapturedTable> tables, List<CapturedTable> noLonger) {
    List<CaptureStore.Version> versions = new ArrayList<>();
    tables.forEach(table -> versions.add(version(WANTED, table, 0)));
    noLonger.forEach(table -> versions.add(new CaptureStore.Version(WANTED + table.id(), 0, "")));
    versions.add(new CaptureStore.Version(REVISION, 0, UUID.randomUUID().toString()));
    store.put(versions);
  }

  /** The wanted tables that are in force at a position. What came later will be read again. */
  Map<Long, CapturedTable> rewind(long csn, Set<Long> wanted) {
    Map<Long, CapturedTable> tables = latest(store.all(), IN_FORCE, csn);
    store.replaceFrom(
        IN_FORCE,
        csn,
        tables.keySet().stream()
            .filter(id -> !wanted.contains(id))
            .map(id -> new CaptureStore.Version(IN_FORCE + id, csn - 1, ""))
            .toList());
    store.prune(csn);
    tables.keySet().retainAll(wanted);
    return tables;
  }

  void putInForce(Collection<CapturedTable> tables, long csn) {
    store.put(tables.stream().map(table -> version(IN_FORCE, table, csn)).toList());
  }

  /** Whether the trails hold the transaction that put this version in force. */
  boolean hasPassed(CapturedTable wanted) {
    String released = single(RELEASED);
    CapturedTable inForce =
        latest(store.all(), IN_FORCE, released.isEmpty() ? 0 : Long.parseLong(released))
            .get(wanted.id());
    return inForce != null && inForce.since() >= wanted.since();
  }

  void release(long csn, String needed) {
    store.put(
        List.of(
            new CaptureStore.Version(RELEASED, 0, Long.toString(csn)),
            new CaptureStore.Version(Rewindable.NEEDED, 0, needed)));
  }

  private String single(String subject) {
    return store.of(subject).stream().findFirst().map(CaptureStore.Version::body).orElse("");
  }

  private static CaptureStore.Version version(String prefix, CapturedTable table, long csn) {
    return new CaptureStore.Version(prefix + table.id(), csn, Json.write(table));
  }

  private static Map<Long, CapturedTable> latest(
      List<CaptureStore.Version> versions, String prefix, long before) {
    Map<Long, CapturedTable> tables = new TreeMap<>();
    for (CaptureStore.Version version : versions) {
      if (version.subject().startsWith(prefix) && version.csn() < before) {
        long id = Long.parseLong(version.subject().substring(prefix.length()));
        if (version.body().isEmpty()) {
          tables.remove(id);
        } else {
          tables.put(id, Json.read(version.body(), CapturedTable.class));
        }
      }
    }
    return tables;
  }

  void list(TransactionList open) {
    store.put(List.of(open.toStore()));
  }

  Set<String> skipped() {
    return TransactionList.skipped(store);
  }
}
