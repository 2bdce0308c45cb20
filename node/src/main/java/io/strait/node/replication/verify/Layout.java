package io.strait.node.replication.verify;

import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.TextForm;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The columns in which a target table is compared, and how each end's rows are brought into them.
 *
 * @param key the places of those that identify a row, in ascending order; for a keyless table, all
 *     that are not generated
 * @param generated the places of those that the source generates, which its log may lack
 */
record Layout(
    List<String> names,
    List<TextNormalizer> normalizers,
    List<Integer> key,
    boolean keyed,
    List<Integer> generated) {

  /** Reads rows of one definition. */
  final class Reader {
    private final TextForm text;
    private final int[] places;
    private final boolean inOrder;
    private final List<UnaryOperator<String>> own;

    Reader(TableDefinition table) {
      text = new TextForm(table);
      places =
          names.stream()
              .mapToInt(name -> ColumnNames.counterpart(name, table.columns()).orElse(-1))
              .toArray();
      own =
          IntStream.range(0, places.length)
              .mapToObj(
                  i ->
                      places[i] < 0
                          ? UnaryOperator.<String>identity()
                          : normalizers.get(i).of(table.columns().get(places[i])))
              .toList();
      inOrder = Arrays.equals(places, IntStream.range(0, table.columns().size()).toArray());
    }

    /** The compared columns in the row's own bytes. One that it lacks is absent. */
    Row select(Row row) {
      if (inOrder) {
        return row;
      }
      RowBuilder selected = new RowBuilder(row.size());
      for (int place : places) {
        if (place < 0) {
          selected.mark(Row.ABSENT);
        } else {
          selected.copy(row, row.field(place));
        }
      }
      return selected.build();
    }

    /** The compared columns as text, spelt so that equal values are equal. It shares no bytes. */
    Row spell(Row row) {
      Row selected = select(text.convert(row));
      RowBuilder normalized = new RowBuilder(selected.size());
      int field = selected.start();
      for (UnaryOperator<String> normalizer : own) {
        String value =
            normalizer == UnaryOperator.<String>identity() ? null : Images.text(selected, field);
        if (value == null) {
          normalized.copy(selected, field);
        } else {
          normalized.text(normalizer.apply(value));
        }
        field = selected.next(field);
      }
      return normalized.build();
    }

    Held hold(Row row) {
      Row own = text.convert(row);
      return new Held(
          spell(row),
          text.definition(),
          new Row(Arrays.copyOfRange(own.data(), own.start(), own.end()), 0, own.size()));
    }
  }

  /**
   * A row that is kept in memory.
   *
   * @param normalized as it is compared
   * @param row as it is written, in text form
   */
  record Held(Row normalized, TableDefinition table, Row row) {}

  Reader reader(TableDefinition table) {
    return new Reader(table);
  }

  /**
   * What a spelt row tells of itself after an update, which computes its generated columns anew.
   */
  Row withoutGenerated(Row normalized) {
    RowBuilder kept = new RowBuilder(normalized.size());
    int place = 0;
    for (int field = normalized.start(); field < normalized.end(); field = normalized.next(field)) {
      if (generated.contains(place++)) {
        kept.mark(Row.ABSENT);
      } else {
        kept.copy(normalized, field);
      }
    }
    return kept.build();
  }

  int[] keyPlaces() {
    return key.stream().mapToInt(Integer::intValue).toArray();
  }
}
