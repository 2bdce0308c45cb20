package io.strait.node.connector.debezium;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.capture.JoinReason;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The captured tables at the reader's position, and what is waiting to take effect. */
final class TablesInForce {
  /** The definition is made once, since others know it by its identity. */
  record Version(CapturedTable table, TableDefinition definition) {}

  private final SourceDialect dialect;
  private final TableHistory roster;
  private final String instance;
  private final TableName marker;
  private final Map<TableName, Version> byName = new HashMap<>();
  private final List<CapturedTable> toRead = new ArrayList<>();
  private final List<CapturedTable> joining = new ArrayList<>();
  private final List<CapturedTable> changing = new ArrayList<>();
  private final Map<Long, CapturedTable> unstored = new HashMap<>();
  private boolean altered;

  TablesInForce(SourceDialect dialect, TableHistory roster, Position resume) {
    this.dialect = dialect;
    this.roster = roster;
    instance = dialect.session().instance();
    marker = dialect.marker();
    Map<Long, CapturedTable> wanted = roster.wanted();
    Map<Long, CapturedTable> inForce = roster.rewind(resume.csn(), wanted.keySet());
    for (CapturedTable table : inForce.values()) {
      if (!table.isDropped()) {
        put(table);
        toRead.add(table);
      }
    }
    Set<TableName> taken = new HashSet<>(byName.keySet());
    for (CapturedTable table :
        wanted.values().stream().sorted(Comparator.comparingLong(CapturedTable::since)).toList()) {
      CapturedTable was = inForce.get(table.id());
      // One whose name is taken joins in the run after the other's drop or rename.
      if (was == null && !table.isDropped() && taken.add(table.name())) {
        joining.add(table);
        toRead.add(table);
      } else if (was != null && !was.isDropped() && was.since() < table.since()) {
        changing.add(table);
      }
    }
  }

  List<CapturedTable> toRead() {
    return toRead;
  }

  boolean awaitsTransaction() {
    return !joining.isEmpty() || !changing.isEmpty();
  }

  /** Null for one that has not joined yet. */
  @Nullable Version find(TableName name) {
    return byName.get(name);
  }

  boolean isMarker(Version table) {
    return table.table().name().equals(marker);
  }

  void openTransaction(long csn, Consumer<Entry> out) {
    for (CapturedTable table : due(joining, csn)) {
      unstored.put(table.id(), table);
      out.accept(
          new Entry.SchemaChange(
              put(table).definition(),
              Entry.SchemaChange.JOINED,
              Map.of(JoinReason.REASON, JoinReason.WITH_ROWS)));
    }
  }

  /** Returns whether a table was altered, so that the connector must start again. */
  boolean closeTransaction(long csn, Consumer<Entry> out) {
    for (CapturedTable table : due(changing, csn)) {
      Version was = byName.get(table.name());
      if (was != null && was.table().id() == table.id()) {
        alter(
            was, new SourceLog.Altered(table, was.table().unloggedAlterationsTo(table)), csn, out);
      }
    }
    if (!unstored.isEmpty()) {
      roster.putInForce(unstored.values(), csn);
      unstored.clear();
    }
    return altered;
  }

  void alter(Version was, SourceLog.Altered change, long csn, Consumer<Entry> out) {
    replace(was, change.table().from(csn + 1), change.alterations(), out);
  }

  /** It keeps its date, so that a version which is wanted from an earlier commit still follows. */
  Version shrink(Version was, CapturedTable smaller, Consumer<Entry> out) {
    replace(was, smaller, was.table().alterationsTo(smaller, Map.of()), out);
    return requireNonNull(byName.get(smaller.name()));
  }

  private void replace(
      Version was, CapturedTable table, List<Alteration> alterations, Consumer<Entry> out) {
    List<String> obstacles = dialect.obstacles(table);
    if (!table.isDropped() && !obstacles.isEmpty()) {
      throw table.refused(obstacles);
    }
    byName.remove(was.table().name());
    TableDefinition after = table.isDropped() ? was.definition() : put(table).definition();
    unstored.put(table.id(), table);
    altered = true;
    if (!alterations.isEmpty()) {
      out.accept(new Entry.Ddl(was.definition(), after, alterations));
    }
  }

  private Version put(CapturedTable table) {
    Version version =
        new Version(table, table.definition(dialect.session().vendor().engine(), instance));
    byName.put(table.name(), version);
    return version;
  }

  private static List<CapturedTable> due(List<CapturedTable> waiting, long csn) {
    if (waiting.isEmpty()) {
      return List.of();
    }
    List<CapturedTable> due = waiting.stream().filter(table -> table.since() <= csn).toList();
    waiting.removeIf(table -> table.since() <= csn);
    return due;
  }
}
