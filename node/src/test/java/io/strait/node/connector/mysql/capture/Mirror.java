package io.strait.node.connector.mysql.capture;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.spi.capture.Snapshot;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The simplest target: rows in memory, changed just as the entries say. */
final class Mirror {
  record Content(TableDefinition definition, List<String> rows) {
    @Override
    public String toString() {
      return definition.sourceId()
          + " "
          + definition.key()
          + definition.columns().stream()
              .map(column -> column.name() + " " + column.typeName())
              .toList()
          + rows;
    }
  }

  private static final class Table {
    TableDefinition definition;
    final List<Map<String, String>> rows = new ArrayList<>();
    long cut;
  }

  private final Function<Set<Long>, Snapshot> snapshots;
  private final Map<Long, Table> tables = new HashMap<>();

  /** For tables that had gone by the time they were to be loaded. */
  private final Set<Long> gone = new HashSet<>();

  Mirror(Function<Set<Long>, Snapshot> snapshots) {
    this.snapshots = snapshots;
  }

  void loadAll(List<TableDefinition> captured) {
    tables.clear();
    load(captured.stream().map(TableDefinition::sourceId).collect(toSet()));
  }

  void apply(Entry entry, long csn) {
    if (entry instanceof Entry.RowChange change) {
      current(change.table(), csn).ifPresent(table -> apply(change, table));
    } else if (entry instanceof Entry.Truncate truncate) {
      truncate
          .tables()
          .forEach(emptied -> current(emptied, csn).ifPresent(table -> table.rows.clear()));
    } else if (entry instanceof Entry.SchemaChange joined) {
      load(Set.of(joined.table().sourceId()));
    } else if (entry instanceof Entry.Ddl ddl) {
      if (ddl.has(Alteration.CreateTable.class)) {
        tables.computeIfAbsent(ddl.table().sourceId(), id -> new Table()).definition = ddl.table();
      }
      current(ddl.before(), csn).ifPresent(table -> alter(ddl, table));
    }
  }

  Map<TableName, Content> contents() {
    Map<TableName, Content> contents = new TreeMap<>();
    for (Table table : tables.values()) {
      List<String> rows =
          table.rows.stream().map(row -> new TreeMap<>(row).toString()).sorted().toList();
      assertThat(contents.put(table.definition.name(), new Content(table.definition, rows)))
          .isNull();
    }
    return contents;
  }

  private Optional<Table> current(TableDefinition definition, long csn) {
    if (gone.contains(definition.sourceId())) {
      return Optional.empty();
    }
    assertThat(tables)
        .as("a known table: %s", definition.name())
        .containsKey(definition.sourceId());
    Optional<Table> table =
        Optional.of(tables.get(definition.sourceId())).filter(known -> csn >= known.cut);
    table.ifPresent(
        known -> assertThat(definition.columns()).isEqualTo(known.definition.columns()));
    return table;
  }

  private static void apply(Entry.RowChange change, Table table) {
    if (change.before() != null) {
      assertThat(table.rows.remove(named(change.before(), table)))
          .as("has %s", Rows.values(change.before()))
          .isTrue();
    }
    if (change.after() != null) {
      table.rows.add(named(change.after(), table));
    }
  }

  private void alter(Entry.Ddl ddl, Table table) {
    table.definition = ddl.table();
    for (Alteration alteration : ddl.alterations()) {
      if (alteration instanceof Alteration.AddColumn added) {
        table.rows.forEach(row -> row.put(added.name(), added.oldRows()));
      } else if (alteration instanceof Alteration.DropColumn dropped) {
        table.rows.forEach(row -> row.remove(dropped.name()));
      } else if (alteration instanceof Alteration.RenameColumn renamed) {
        table.rows.forEach(row -> row.put(renamed.to(), row.remove(renamed.name())));
      } else if (alteration instanceof Alteration.DropTable) {
        tables.remove(ddl.table().sourceId());
      } else if (alteration instanceof Alteration.Rewritten) {
        load(Set.of(ddl.table().sourceId()));
      }
    }
  }

  private void load(Set<Long> ids) {
    try (Snapshot snapshot = snapshots.apply(ids);
        Snapshot.Reader reader = snapshot.openReader()) {
      tables.keySet().removeAll(ids);
      for (Snapshot.Table found : snapshot.tables()) {
        Table table = new Table();
        table.definition = found.definition();
        table.cut = snapshot.position();
        found
            .slices()
            .forEach(
                slice ->
                    reader.read(
                        found,
                        slice,
                        rows -> rows.forEach(row -> table.rows.add(named(row, table)))));
        tables.put(found.definition().sourceId(), table);
      }
      ids.stream().filter(id -> !tables.containsKey(id)).forEach(gone::add);
    }
  }

  private static Map<String, String> named(Row row, Table table) {
    Map<String, String> values = new HashMap<>();
    Iterator<String> texts = Rows.values(row).iterator();
    table.definition.columns().forEach(column -> values.put(column.name(), texts.next()));
    return values;
  }
}
