package io.strait.node.connector.memory;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writes sets of rows as a database does: a statement finds the rows that were there before it. */
final class MemoryWriter implements TableWriter {
  private final MemoryTarget session;
  private final TableName name;

  /** For each source column, the target's. */
  private final int[] places;

  private final int[] matchColumns;
  private final boolean keyed;
  private final List<int[]> uniques = new ArrayList<>();

  MemoryWriter(MemoryTarget session, TableDefinition source, MemoryTable target) {
    this.session = session;
    name = target.name();
    List<String> columns = target.columns();
    List<String> key = target.definition().key();
    places = source.columns().stream().map(Column::name).mapToInt(columns::indexOf).toArray();
    if (IntStream.of(places).anyMatch(place -> place < 0)) {
      throw new Fault(Code.SCHEMA_CHANGED, name + " lacks a column of its source.", "Add it.");
    }
    keyed = !key.isEmpty();
    matchColumns =
        IntStream.range(0, places.length)
            .filter(
                i ->
                    keyed
                        ? key.contains(columns.get(places[i]))
                        : source.columns().get(i).identifying())
            .toArray();
    if (keyed) {
      uniques.add(key.stream().mapToInt(columns::indexOf).toArray());
    }
    target.unique().forEach(column -> uniques.add(new int[] {columns.indexOf(column)}));
  }

  @Override
  public TableName table() {
    return name;
  }

  @Override
  public int[] matchColumns() {
    return matchColumns;
  }

  @Override
  public boolean isKeyed() {
    return keyed;
  }

  @Override
  public boolean needsOrder() {
    return session.database.withTriggers.contains(name);
  }

  @Override
  public void insert(List<Row> inserted) {
    MemoryTable table = session.lock("insert " + inserted.size(), name);
    List<List<String>> rows = new ArrayList<>(table.rows());
    for (Row row : inserted) {
      if (row.has(Row.ABSENT)) {
        throw new AssertionError("an inserted row lacks a value");
      }
      List<String> blank = Collections.nCopies(table.definition().columns().size(), null);
      rows.add(overwritten(blank, row, true));
      checkUnique(rows, rows.size() - 1);
    }
    session.write(table.with(rows));
  }

  @Override
  public int update(List<Update> updates) {
    MemoryTable table = session.lock("update " + updates.size(), name);
    if (updates.stream()
            .map(u -> List.of(u.moved(), u.values().columnsThatAre(Row.ABSENT)))
            .distinct()
            .count()
        != 1) {
      throw new AssertionError("the updates of one statement differ in their columns");
    }
    List<List<String>> rows = new ArrayList<>(table.rows());
    Map<Integer, Integer> found = find(rows, updates.stream().map(Update::identity).toList());
    found.forEach(
        (index, which) -> {
          Update update = updates.get(which);
          rows.set(index, overwritten(rows.get(index), update.values(), update.moved() || !keyed));
          checkUnique(rows, index);
        });
    session.write(table.with(rows));
    return found.size();
  }

  @Override
  public int delete(List<Row> identities) {
    MemoryTable table = session.lock("delete " + identities.size(), name);
    List<List<String>> rows = new ArrayList<>(table.rows());
    NavigableMap<Integer, Integer> found = find(rows, identities);
    found.descendingKeySet().forEach(index -> rows.remove((int) index));
    session.write(table.with(rows));
    return found.size();
  }

  @Override
  public Optional<Row> current(Row identity) {
    List<List<String>> rows = session.lock("select", name).rows();
    return find(rows, List.of(identity)).keySet().stream()
        .findFirst()
        .map(index -> Rows.text(valuesAt(places, rows.get(index))));
  }

  @Override
  public String describeKey(Row identity) {
    return String.valueOf(valuesAt(matchColumns, Rows.values(identity)));
  }

  @Override
  public Optional<String> blame(Row values) {
    return Optional.empty();
  }

  private List<String> overwritten(List<String> old, Row image, boolean withKey) {
    List<String> row = new ArrayList<>(old);
    List<String> values = Rows.values(image);
    for (int i = 0; i < places.length; i++) {
      if (!Rows.ABSENT.equals(values.get(i))
          && (withKey || Arrays.binarySearch(matchColumns, i) < 0)) {
        row.set(places[i], values.get(i));
      }
    }
    return row;
  }

  /** For each row that is found, which identity it answers. */
  private NavigableMap<Integer, Integer> find(List<List<String>> rows, List<Row> identities) {
    int[] matched = IntStream.of(matchColumns).map(column -> places[column]).toArray();
    NavigableMap<Integer, Integer> found = new TreeMap<>();
    for (int which = 0; which < identities.size(); which++) {
      List<String> wanted = valuesAt(matchColumns, Rows.values(identities.get(which)));
      for (int index = 0; index < rows.size(); index++) {
        if (valuesAt(matched, rows.get(index)).equals(wanted)
            && found.putIfAbsent(index, which) == null) {
          break;
        }
      }
    }
    return found;
  }

  private void checkUnique(List<List<String>> rows, int changed) {
    for (int[] unique : uniques) {
      List<String> values = valuesAt(unique, rows.get(changed));
      for (int index = 0; index < rows.size(); index++) {
        if (index != changed && valuesAt(unique, rows.get(index)).equals(values)) {
          throw new Rejection(Code.TARGET_ROW_EXISTS, "a key is taken");
        }
      }
    }
  }

  private static List<String> valuesAt(int[] columns, List<String> row) {
    List<String> values = new ArrayList<>(columns.length);
    for (int column : columns) {
      values.add(row.get(column));
    }
    return values;
  }
}
