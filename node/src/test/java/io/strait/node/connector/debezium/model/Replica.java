package io.strait.node.connector.debezium.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.Rows;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A strict target for captured transactions. Each change must find its row as the before image has
 * it, and after each transaction the rows must be the source's at that commit. So an engine may log
 * an update as a delete and an insert, but nothing may be lost, doubled, reordered or split.
 */
final class Replica {
  private record Place(String table, int key) {}

  private final Queue<Workload.Commit> commits;
  private final Tables source = new Tables();
  private final Tables target = new Tables();

  /** The rows that either side has changed since they were last compared. */
  private final Set<Place> changed = new HashSet<>();

  private long csn;

  Replica(Queue<Workload.Commit> commits) {
    this.commits = commits;
  }

  /** Takes one transaction, from its Begin. */
  void apply(List<Entry> transaction) {
    long next = ((Entry.Begin) transaction.get(0)).csn();
    assertThat(next).as("the commit number after %d", csn).isGreaterThan(csn);
    csn = next;
    replayThrough(csn - 1);
    compare("before");
    List<String> written = replayThrough(csn);
    List<String> captured = new ArrayList<>();
    for (Entry entry : transaction) {
      if (entry instanceof Entry.RowChange change) {
        write(change);
        visit(captured, change.table().name().name());
      } else if (entry instanceof Entry.Ddl ddl) {
        ddl.alterations().forEach(alteration -> alter(ddl.table(), alteration));
      } else if (entry instanceof Entry.Truncate truncate) {
        truncate.tables().forEach(table -> target.of(table.name().name()).clear());
      }
    }
    assertThat(captured).as("the order of the tables in commit %d", csn).isEqualTo(written);
    compare("after");
  }

  /** Once all has been read. */
  void requireComplete() {
    replayThrough(Long.MAX_VALUE);
    for (String table : source.names()) {
      assertThat(target.of(table)).as("%s in the end", table).isEqualTo(source.of(table));
    }
  }

  /** Returns the tables in the order in which they were written. */
  private List<String> replayThrough(long last) {
    List<String> tables = new ArrayList<>();
    while (!commits.isEmpty() && commits.peek().csn() <= last) {
      Workload.Commit commit = commits.remove();
      if (commit.statement() != null) {
        source.apply(commit.statement());
      }
      for (Write write : commit.writes()) {
        source.apply(write);
        write.keys().forEach(key -> changed.add(new Place(write.table().name(), key)));
        visit(tables, write.table().name());
      }
    }
    return tables;
  }

  private static void visit(List<String> tables, String table) {
    if (tables.isEmpty() || !tables.get(tables.size() - 1).equals(table)) {
      tables.add(table);
    }
  }

  private void write(Entry.RowChange change) {
    String table = change.table().name().name();
    Map<Integer, Map<String, @Nullable String>> rows = target.of(table);
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    if (change.operation() != Entry.Operation.INSERT) {
      Map<String, @Nullable String> before = image(change.table(), change.identity());
      int key = Write.keyOf(before);
      changed.add(new Place(table, key));
      assertThat(rows.get(key))
          .as("%s %d at commit %d", table, key, csn)
          .containsAllEntriesOf(before);
      row.putAll(rows.remove(key));
    }
    if (change.operation() != Entry.Operation.DELETE) {
      row.putAll(image(change.table(), change.result()));
      int key = Write.keyOf(row);
      changed.add(new Place(table, key));
      assertThat(row)
          .as("%s %d at commit %d", table, key, csn)
          .containsOnlyKeys(names(change.table()));
      assertThat(rows.put(key, row)).as("another %s %d at commit %d", table, key, csn).isNull();
    }
  }

  private void alter(TableDefinition table, Alteration alteration) {
    String name = table.name().name();
    if (alteration instanceof Alteration.AddColumn added) {
      target.changeAll(name, row -> row.put(added.name(), added.oldRows()));
    } else if (alteration instanceof Alteration.DropColumn dropped) {
      target.changeAll(name, row -> row.remove(dropped.name()));
    } else if (alteration instanceof Alteration.Rewritten) {
      target.of(name).clear();
      target.of(name).putAll(source.of(name));
      target.changeAll(name, row -> row.keySet().retainAll(names(table)));
    }
  }

  /** The target may lack a column that was added lately, until its table is loaded again. */
  private void compare(String when) {
    for (Place place : changed) {
      Map<String, @Nullable String> theirs = source.of(place.table()).get(place.key());
      Map<String, @Nullable String> ours = target.of(place.table()).get(place.key());
      if (ours == null || theirs == null || !theirs.entrySet().containsAll(ours.entrySet())) {
        assertThat(ours).as("%s %s commit %d", place, when, csn).isEqualTo(theirs);
      }
    }
    changed.clear();
  }

  private static Map<String, @Nullable String> image(TableDefinition table, Row row) {
    Map<String, @Nullable String> image = new LinkedHashMap<>();
    List<String> values = Rows.values(row);
    for (int i = 0; i < values.size(); i++) {
      if (!Rows.ABSENT.equals(values.get(i))) {
        image.put(table.columns().get(i).name(), values.get(i));
      }
    }
    return image;
  }

  private static List<String> names(TableDefinition table) {
    return table.columns().stream().map(Column::name).toList();
  }
}
