package io.strait.node.replication.apply;

import io.strait.node.testing.Rows;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A source's random life, over so few keys and values that changes keep meeting each other. */
final class History {
  private static final int KEYS = 6;

  /** A row's change, or with no images a truncate. */
  record Change(Layout table, Entry.Operation operation, Row before, Row after) {}

  private final Random random;
  private final Map<Layout, List<List<String>>> tables = new EnumMap<>(Layout.class);
  private List<Change> changes = new ArrayList<>();

  History(Random random) {
    this.random = random;
    for (Layout table : Layout.values()) {
      tables.put(table, new ArrayList<>());
      for (int left = random.nextInt(KEYS); left > 0; left--) {
        insert(table);
      }
    }
  }

  List<List<String>> rows(Layout table) {
    return new ArrayList<>(tables.get(table));
  }

  List<Change> nextTransaction(List<Layout> among) {
    changes = new ArrayList<>();
    for (int left = 1 + random.nextInt(8); left > 0; left--) {
      Layout table = among.get(random.nextInt(among.size()));
      List<List<String>> rows = tables.get(table);
      int dice = random.nextInt(100);
      if (dice < 2) {
        rows.clear();
        changes.add(new Change(table, null, null, null));
      } else if (dice < 30 || rows.isEmpty()) {
        insert(table);
      } else if (dice < 48) {
        List<String> gone = rows.remove(random.nextInt(rows.size()));
        changes.add(new Change(table, Entry.Operation.DELETE, identity(table, gone), null));
      } else if (dice < 58) {
        swap(table, random.nextInt(rows.size()), random.nextInt(rows.size()), random.nextInt(2));
      } else {
        int column = random.nextInt(4);
        update(table, random.nextInt(rows.size()), column, value(table, column));
      }
    }
    return changes;
  }

  private void insert(Layout table) {
    List<String> row = IntStream.range(0, 4).mapToObj(column -> value(table, column)).toList();
    if (fits(table, row, -1)) {
      tables.get(table).add(row);
      changes.add(new Change(table, Entry.Operation.INSERT, null, Rows.text(row)));
    }
  }

  private void swap(Layout table, int one, int other, int column) {
    String first = tables.get(table).get(one).get(column);
    String second = tables.get(table).get(other).get(column);
    update(table, one, column, "aside");
    update(table, other, column, first);
    update(table, one, column, second);
  }

  private void update(Layout table, int index, int column, String value) {
    List<String> old = tables.get(table).get(index);
    List<String> row = new ArrayList<>(old);
    row.set(column, value);
    if (fits(table, row, index)) {
      tables.get(table).set(index, row);
      List<String> logged = new ArrayList<>(row);
      if (column != Layout.LARGE && row.get(Layout.LARGE) != null) {
        logged.set(Layout.LARGE, Rows.ABSENT);
      }
      boolean hasBefore = table.loggedWhole || !row.get(Layout.ID).equals(old.get(Layout.ID));
      changes.add(
          new Change(
              table,
              Entry.Operation.UPDATE,
              hasBefore ? identity(table, old) : null,
              Rows.text(logged)));
    }
  }

  private String value(Layout table, int column) {
    if (column <= Layout.SEAT && table.keyedOnSource) {
      return String.valueOf(random.nextInt(KEYS));
    }
    return random.nextInt(3) == 0
        ? null
        : column == Layout.NOTE && random.nextBoolean() ? "" : "a\tb";
  }

  private boolean fits(Layout table, List<String> row, int replaced) {
    List<List<String>> rows = tables.get(table);
    return IntStream.range(0, rows.size())
        .filter(index -> index != replaced)
        .mapToObj(rows::get)
        .noneMatch(
            other ->
                (table.keyedOnSource && other.get(Layout.ID).equals(row.get(Layout.ID)))
                    || (table == Layout.TWO_KEYS
                        && other.get(Layout.SEAT).equals(row.get(Layout.SEAT))));
  }

  private static Row identity(Layout table, List<String> row) {
    return table.loggedWhole
        ? Rows.text(row)
        : Rows.text(row.get(Layout.ID), Rows.ABSENT, Rows.ABSENT, Rows.ABSENT);
  }
}
