package io.strait.node.replication.apply;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TableWriter.Update;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reduces the changes to one table to what they come to for each row, and writes that as sets:
 * deletes, then updates, then inserts.
 *
 * <p>Invariant: it either has the effect of applying the changes one by one, or throws a {@link
 * Rejection}. In particular it throws where they would have met a missing or a duplicate row, even
 * when those changes cancel out.
 */
final class NetChanges {
  /** The fate of one row. */
  private static final class Fate {
    /** How to find it on the target; null if it is new. */
    final @Nullable Row original;

    final @Nullable Row originalKey;

    /** What is to be written; null until it is updated, and once it is deleted. */
    @Nullable Row values;

    /** Its key now. */
    Row key;

    /** Whether nothing but writing this row would show that the target had its key already. */
    boolean provesKeyFree;

    /** A row with the same key, in a table that has none. */
    @Nullable Fate twin;

    Fate(@Nullable Row original, Row key, @Nullable Row values) {
      this.original = original;
      this.originalKey = original == null ? null : key;
      this.key = key;
      this.values = values;
    }
  }

  private record Shape(BitSet absent, boolean moved) {}

  private static final Shape PLAIN = new Shape(new BitSet(0), false);

  private final TableWriter writer;
  private final int[] keyColumns;
  private final boolean keyed;

  /** Inserts before the first update or delete, which need no keys unless one comes. */
  private final List<Row> leadingInserts = new ArrayList<>();

  private final List<Fate> fates = new ArrayList<>();

  /** Null for a key whose row has left it. */
  private final Map<Row, @Nullable Fate> byKey = new HashMap<>();

  private final List<Row> mustBeFree = new ArrayList<>();

  NetChanges(TableWriter writer) {
    this.writer = writer;
    keyColumns = writer.matchColumns();
    keyed = writer.isKeyed();
  }

  TableWriter writer() {
    return writer;
  }

  void add(Entry.RowChange change) {
    if (change.operation() == Entry.Operation.INSERT) {
      if (fates.isEmpty()) {
        leadingInserts.add(change.result());
      } else {
        insert(change.result());
      }
      return;
    }
    if (!leadingInserts.isEmpty()) {
      leadingInserts.forEach(this::insert);
      leadingInserts.clear();
    }
    Row identity = change.identity();
    Fate fate = find(identity);
    if (change.operation() == Entry.Operation.DELETE) {
      leave(fate, identity);
      fate.values = null;
      return;
    }
    Row values = change.result();
    fate.values = fate.values == null ? values : values.filledFrom(fate.values);
    if (change.before() != null) {
      Row key = values.select(keyColumns).filledFrom(fate.key);
      if (!key.equals(fate.key)) {
        leave(fate, identity);
        arrive(fate, key);
      }
    }
  }

  private void insert(Row row) {
    Row key = row.select(keyColumns);
    Fate fate = new Fate(null, key, row);
    fates.add(fate);
    arrive(fate, key);
  }

  private Fate find(Row identity) {
    Row key = identity.select(keyColumns);
    Fate fate = byKey.get(key);
    if (fate == null) {
      if (keyed && byKey.containsKey(key)) {
        throw Rejection.ofSet();
      }
      fate = new Fate(identity, key, null);
      fates.add(fate);
      byKey.put(key, fate);
    }
    return fate;
  }

  private void arrive(Fate fate, Row key) {
    fate.key = key;
    fate.provesKeyFree = keyed && !byKey.containsKey(key);
    fate.twin = byKey.put(key, fate);
    if (keyed && fate.twin != null) {
      throw Rejection.ofSet();
    }
  }

  private void leave(Fate fate, Row identity) {
    byKey.put(fate.key, fate.twin);
    if (fate.provesKeyFree) {
      mustBeFree.add(identity);
    }
  }

  void write() {
    List<Row> inserts = leadingInserts;
    List<Row> deletes = new ArrayList<>();
    Map<Shape, List<Update>> updates = new LinkedHashMap<>();
    Set<Row> movedTo = new HashSet<>();
    for (Fate fate : fates) {
      Row values = fate.values;
      if (fate.original == null) {
        if (values != null) {
          inserts.add(values);
        }
      } else if (values == null) {
        deletes.add(fate.original);
      } else {
        boolean moved = !fate.key.equals(fate.originalKey);
        if (moved) {
          movedTo.add(fate.key);
        }
        Shape shape =
            moved || values.has(Row.ABSENT)
                ? new Shape(values.columnsThatAre(Row.ABSENT), moved)
                : PLAIN;
        updates
            .computeIfAbsent(shape, same -> new ArrayList<>())
            .add(new Update(fate.original, values, moved));
      }
    }
    refuseChains(updates, movedTo);
    if (!mustBeFree.isEmpty()) {
      expect(0, writer.delete(mustBeFree));
    }
    if (!deletes.isEmpty()) {
      expect(deletes.size(), writer.delete(deletes));
    }
    updates.values().forEach(set -> expect(set.size(), writer.update(set)));
    if (!inserts.isEmpty()) {
      writer.insert(inserts);
    }
  }

  /** A later statement could take a row that an earlier one moved for the one that it means. */
  private void refuseChains(Map<Shape, List<Update>> updates, Set<Row> movedTo) {
    if (updates.size() > 1
        && !movedTo.isEmpty()
        && fates.stream().anyMatch(f -> f.values != null && movedTo.contains(f.originalKey))) {
      throw Rejection.ofSet();
    }
  }

  private static void expect(int expected, int found) {
    if (found != expected) {
      throw Rejection.ofSet();
    }
  }
}
