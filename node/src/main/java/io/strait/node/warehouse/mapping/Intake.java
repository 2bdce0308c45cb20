package io.strait.node.warehouse.mapping;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.warehouse.TextRows;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows that pass through the node into the work table, in batches of a bounded size. A value
 * that its column refuses becomes NULL there, and marks its row.
 *
 * <p>A batch that is refused is halved until the row stands alone, so the target's own judgement
 * counts for every type.
 */
final class Intake {
  private static final int BATCH_ROWS = 5000;
  private static final int BATCH_CHARACTERS = 2 << 20;
  private static final int LONGEST_CAUSE = 150;

  /** One row, with the work table's reason, detail and line after its values. */
  final class Entry {
    private final List<@Nullable String> cells;

    private Entry(List<@Nullable String> values, long line) {
      cells = new ArrayList<>(values);
      cells.addAll(Arrays.asList(null, null, line == 0 ? null : Long.toString(line)));
    }

    /** It keeps its first reason. */
    void mark(String reason, @Nullable String detail) {
      if (cells.get(width) == null) {
        cells.set(width, reason);
        cells.set(width + 1, detail);
      }
    }

    void reject(String reason, String text, String cause) {
      String shown = excerpt(cause, LONGEST_CAUSE) + ": " + text;
      mark(reason, excerpt(shown, WorkTable.LONGEST_DETAIL / 2).replace('\0', '\uFFFD'));
    }

    void refuse(int column, String cause) {
      String value = requireNonNull(cells.set(column, null));
      reject(Overflows.reason(fields.get(column), value), value, cause);
    }

    /** Puts a value into the form that its column reads, unless that throws a {@link Misfit}. */
    void convert(int column, UnaryOperator<String> conversion) {
      String value = cells.get(column);
      try {
        cells.set(column, value == null ? null : conversion.apply(value));
      } catch (Misfit misfit) {
        refuse(column, String.valueOf(misfit.getMessage()));
      }
    }
  }

  private final WorkTable flow;
  private final List<Field> fields;
  private final int width;
  private final String engine;
  private final IntFunction<Column> columns;
  private final List<Entry> batch = new ArrayList<>();
  private long characters;

  /** Rows that are refused one after another tend to share their column. */
  private int lastRefused;

  Intake(WorkTable flow, List<Field> given, String engine, IntFunction<Column> columns) {
    this.flow = flow;
    this.engine = engine;
    this.columns = columns;
    fields = WorkTable.withLine(flow.db(), given);
    width = given.size();
  }

  /** {@code line} is 0 unless the row is from a file. */
  Entry entry(List<@Nullable String> values, long line) {
    return new Entry(values, line);
  }

  void add(Entry entry) {
    batch.add(entry);
    for (String cell : entry.cells) {
      characters += cell == null ? 1 : cell.length() + 1;
    }
    if (batch.size() == BATCH_ROWS || characters > BATCH_CHARACTERS) {
      finish();
    }
  }

  void finish() {
    if (!batch.isEmpty()) {
      put(batch);
    }
    batch.clear();
    characters = 0;
  }

  private void put(List<Entry> entries) {
    Optional<String> refusal = offer(entries.stream().map(entry -> entry.cells).toList(), true);
    if (refusal.isPresent() && entries.size() > 1) {
      put(entries.subList(0, entries.size() / 2));
      put(entries.subList(entries.size() / 2, entries.size()));
    } else if (refusal.isPresent()) {
      dropRefusedValue(entries.get(0), refusal.get());
      put(entries);
    }
  }

  private void dropRefusedValue(Entry entry, String ofRow) {
    for (int tried = 0; tried < width; tried++) {
      int column = (lastRefused + tried) % width;
      List<@Nullable String> alone = new ArrayList<>(Collections.nCopies(fields.size(), null));
      alone.set(column, entry.cells.get(column));
      Optional<String> refusal =
          alone.get(column) == null ? Optional.empty() : offer(List.of(alone), false);
      if (refusal.isPresent()) {
        lastRefused = column;
        entry.refuse(column, refusal.get());
        return;
      }
    }
    String detail = entry.cells.get(width + 1);
    String plain = detail == null ? null : detail.replaceAll("[^ -~]", "?");
    if (Objects.equals(detail, plain)) {
      throw new Fault(
          Code.VALUE_DOES_NOT_FIT,
          Fault.sentence("The target refuses a row: " + ofRow),
          "Change the row, or the target's columns.");
    }
    // The database's own character set lacks a character of the detail.
    entry.cells.set(width + 1, plain);
  }

  private Optional<String> offer(List<List<@Nullable String>> rows, boolean keep) {
    return flow.db()
        .offer(
            flow.table(),
            fields,
            new TextRows() {
              @Override
              public String engine() {
                return engine;
              }

              @Override
              public Column column(int index) {
                return index < width ? columns.apply(index) : text(fields.get(index));
              }

              @Override
              public void forEach(Consumer<List<@Nullable String>> taker) {
                rows.forEach(row -> taker.accept(new ArrayList<>(row)));
              }
            },
            keep);
  }

  /** A source's column that may hold any text. */
  static Column text(Field field) {
    return Column.computed(field.name(), DataType.of(DataType.Kind.TEXT), false);
  }

  private static String excerpt(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters - 3)) + "...";
  }

  /**
   * Takes a query's rows.
   *
   * @param places for each of the binding's fields, its column in the rows
   * @param mark the column that is not NULL where DELETES WHERE holds; -1 for none
   */
  static void fill(WorkTable flow, Binding binding, TextRows rows, List<Integer> places, int mark) {
    Intake intake =
        new Intake(flow, binding.fields(), rows.engine(), i -> rows.column(places.get(i)));
    rows.forEach(
        row -> {
          Entry entry = intake.entry(pick(row, places), 0);
          if (mark >= 0 && row.get(mark) != null) {
            entry.mark(Deletions.MARK, null);
          }
          intake.add(entry);
        });
    intake.finish();
  }

  static List<@Nullable String> pick(List<@Nullable String> row, List<Integer> places) {
    List<@Nullable String> picked = new ArrayList<>(places.size());
    places.forEach(place -> picked.add(row.get(place)));
    return picked;
  }
}
