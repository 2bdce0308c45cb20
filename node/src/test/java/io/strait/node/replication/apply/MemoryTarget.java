package io.strait.node.replication.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.apply.TargetShape;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A target in memory that treats sets as a database does, and lists the statements that it got. */
final class MemoryTarget implements Target {
  final List<String> statements = new ArrayList<>();
  final Set<Layout> withTriggers = EnumSet.noneOf(Layout.class);
  private Map<TableName, List<List<String>>> working = new HashMap<>();
  private Map<TableName, List<List<String>>> marked = Map.of();
  private Map<TableName, List<List<String>>> committed = Map.of();

  List<String> rows(Layout table) {
    return committed.getOrDefault(table.table(), List.of()).stream().map(Trial::line).toList();
  }

  @Override
  public TableWriter open(TableDefinition source, TableName table, TableDefinition earlier) {
    return new Writer(Layout.valueOf(table.name().toUpperCase(Locale.ROOT)));
  }

  @Override
  public void truncate(List<TableName> tables) {
    tables.forEach(working::remove);
  }

  @Override
  public void mark() {
    marked = copy(working);
  }

  @Override
  public void undo() {
    working = copy(marked);
  }

  @Override
  public void commit(Checkpoint reached, List<TableState> learnt) {
    committed = copy(working);
  }

  @Override
  public void rollback() {
    working = copy(committed);
  }

  @Override
  public void checkWritersStillFit() {}

  @Override
  public void close() {}

  @Override
  public Optional<TargetShape> describe(TableName table) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Optional<Found> lookup(String statement, List<String> values) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Claim claim() {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<TableState> tableStates() {
    throw new UnsupportedOperationException();
  }

  @Override
  public TargetNames names() {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean isEmpty(TableName table) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Owner> otherWritersOf(TableName table) {
    throw new UnsupportedOperationException();
  }

  private static Map<TableName, List<List<String>>> copy(
      Map<TableName, List<List<String>>> tables) {
    Map<TableName, List<List<String>>> copy = new HashMap<>();
    tables.forEach((name, rows) -> copy.put(name, new ArrayList<>(rows)));
    return copy;
  }

  private final class Writer implements TableWriter {
    private final Layout layout;

    Writer(Layout layout) {
      this.layout = layout;
    }

    @Override
    public TableName table() {
      return layout.table();
    }

    @Override
    public int[] matchColumns() {
      return layout.keyedOnSource ? new int[] {Layout.ID} : new int[] {0, 1, 2, 3};
    }

    @Override
    public boolean isKeyed() {
      return layout.keyedOnTarget();
    }

    @Override
    public boolean needsOrder() {
      return withTriggers.contains(layout);
    }

    @Override
    public void insert(List<Row> inserted) {
      statements.add("insert " + inserted.size() + " " + table().name());
      for (Row row : inserted) {
        assertThat(row.has(Row.ABSENT)).as("an inserted row lacks a value").isFalse();
        rows().add(Rows.values(row));
        checkKeys();
      }
    }

    @Override
    public int update(List<Update> updates) {
      statements.add("update " + updates.size() + " " + table().name());
      assertThat(
              updates.stream()
                  .map(u -> List.of(u.moved(), u.values().columnsThatAre(Row.ABSENT)))
                  .distinct())
          .hasSize(1);
      Map<Integer, Integer> found = find(updates.stream().map(Update::identity).toList());
      found.forEach(
          (place, index) -> {
            Update update = updates.get(index);
            List<String> row =
                Rows.values(update.values().filledFrom(Rows.text(rows().get(place))));
            if (isKeyed() && !update.moved()) {
              row.set(Layout.ID, rows().get(place).get(Layout.ID));
            }
            rows().set(place, row);
            checkKeys();
          });
      return found.size();
    }

    @Override
    public int delete(List<Row> identities) {
      statements.add("delete " + identities.size() + " " + table().name());
      NavigableMap<Integer, Integer> found = find(identities);
      found.descendingKeySet().forEach(place -> rows().remove((int) place));
      return found.size();
    }

    @Override
    public Optional<Row> current(Row identity) {
      throw new UnsupportedOperationException();
    }

    @Override
    public String describeKey(Row identity) {
      return Trial.line(Rows.values(identity.select(matchColumns())));
    }

    @Override
    public Optional<String> blame(Row values) {
      return Optional.empty();
    }

    /** For each row that is found as the statement begins, which identity it answers. */
    private NavigableMap<Integer, Integer> find(List<Row> identities) {
      NavigableMap<Integer, Integer> found = new TreeMap<>();
      for (int i = 0; i < identities.size(); i++) {
        Row wanted = identities.get(i).select(matchColumns());
        for (int place = 0; place < rows().size(); place++) {
          if (Rows.text(rows().get(place)).select(matchColumns()).equals(wanted)
              && found.putIfAbsent(place, i) == null) {
            break;
          }
        }
      }
      return found;
    }

    private void checkKeys() {
      if ((isKeyed() && repeats(Layout.ID))
          || (layout == Layout.TWO_KEYS && repeats(Layout.SEAT))) {
        throw new Rejection(Code.TARGET_ROW_EXISTS, "a key is taken");
      }
    }

    private boolean repeats(int column) {
      return rows().stream().map(row -> row.get(column)).distinct().count() < rows().size();
    }

    private List<List<String>> rows() {
      return working.computeIfAbsent(table(), name -> new ArrayList<>());
    }
  }
}
