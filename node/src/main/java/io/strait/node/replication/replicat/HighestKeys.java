package io.strait.node.replication.replicat;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The highest key that each table has been given, for a source whose auto-increments have become
 * the target's sequences. No log says where such a counter stands.
 */
final class HighestKeys {
  /** So many always fit a sequence. */
  private static final int MOST_DIGITS = 18;

  private static final class Key {
    final TableDefinition table;
    final int column;
    long highest;

    Key(TableDefinition table, int column) {
      this.table = table;
      this.column = column;
    }

    /** Under a name that no sequence has, so that only its column says which is meant. */
    SequenceValue at(long number) {
      TableName root = table.root();
      String name = table.columns().get(column).name();
      return new SequenceValue(
          new TableName(root.schema(), root.name() + "." + name),
          List.of(new SequenceValue.Use(root, name)),
          number,
          true,
          number);
    }
  }

  private final Predicate<String> isWantedOfEngine;
  private final Map<Long, Key> keys = new HashMap<>();
  private final Set<Key> risen = new LinkedHashSet<>();

  HighestKeys(Predicate<String> isWantedOfEngine) {
    this.isWantedOfEngine = isWantedOfEngine;
  }

  void see(Entry.RowChange change) {
    TableDefinition table = change.table();
    if (change.operation() == Entry.Operation.DELETE || !isWantedOfEngine.test(table.engine())) {
      return;
    }
    Key key = keys.get(table.sourceId());
    if (key == null || !key.table.equals(table)) {
      Key earlier = key;
      key = new Key(table, countedColumn(table));
      key.highest =
          earlier == null || !earlier.table.key().equals(table.key()) ? 0 : earlier.highest;
      keys.put(table.sourceId(), key);
    }
    Row row = requireNonNull(change.after());
    String text = key.column < 0 ? null : Images.text(row, row.field(key.column));
    long number = text == null || text.length() > MOST_DIGITS ? 0 : Long.parseLong(text);
    if (number > key.highest) {
      key.highest = number;
      risen.add(key);
    }
  }

  /** The table's counter at any number, if it can have one. */
  Optional<LongFunction<SequenceValue>> counterOf(TableDefinition table) {
    int column = isWantedOfEngine.test(table.engine()) ? countedColumn(table) : -1;
    return column < 0 ? Optional.empty() : Optional.of(new Key(table, column)::at);
  }

  /** The first column of the key, if it holds whole numbers; otherwise -1. */
  private static int countedColumn(TableDefinition table) {
    List<Column> columns = table.columns();
    return IntStream.range(
            0,
            table.key().isEmpty() || table.encoding() != TableDefinition.Encoding.TEXT
                ? 0
                : columns.size())
        .filter(
            i -> columns.get(i).name().equals(table.key().get(0)) && isWhole(columns.get(i).type()))
        .findFirst()
        .orElse(-1);
  }

  private static boolean isWhole(DataType type) {
    return switch (type.kind()) {
      case INT16, INT32, INT64 -> true;
      case DECIMAL -> type.scale() == 0;
      default -> false;
    };
  }

  /** Those that have risen since the last call. */
  List<SequenceValue> take() {
    List<SequenceValue> values = risen.stream().map(key -> key.at(key.highest)).toList();
    risen.clear();
    return values;
  }
}
