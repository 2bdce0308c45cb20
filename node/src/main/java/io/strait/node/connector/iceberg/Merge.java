package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import io.strait.persistence.change.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes into new rows, and into the places of the rows that they replace. It works on as
 * many at a time as fit in memory, and finds their rows in one skip the table's keys.
 *
 * <p>Invariant: at the end of a transaction, a key that it touched has only its newest row.
 */
final class Merge {
  private static final int BYTES_OF_CHANGE = 260;
  private static final int MOST_CROWDED = 50_000;

  private record Step(
      long csn,
      Fields fields,
      @Nullable Row before,
      @Nullable KeyRows from,
      @Nullable KeyRows to,
      KeyRows.@Nullable Version row) {}

  private final long mostBytes = Long.getLong("strait.iceberg.merge", 40 << 20);
  private final TableFiles files;
  private Map<List<@Nullable Object>, KeyRows> byKey = new LinkedHashMap<>();
  private List<Step> steps = new ArrayList<>();

  /** The keys that have several rows for now, and whether an insert gave them one. */
  private Map<KeyRows, Boolean> crowded = new HashMap<>();

  private long csn;
  private long bytes;
  private long unfilled;

  Merge(TableFiles files) {
    this.files = files;
  }

  void add(PendingChange.Changed change, Fields fields) {
    Row before = change.before();
    Row after = change.after();
    KeyRows from = before == null ? null : rows(fields.key(before), fields, 1);
    KeyRows to = after == null ? null : rows(fields.key(after), fields, 0);
    KeyRows.Version row =
        after == null ? null : new KeyRows.Version(fields.record(after), fields.absent(after));
    steps.add(new Step(change.csn(), fields, before, from, to, row));
    bytes +=
        BYTES_OF_CHANGE
            + (before == null ? 0 : 2L * before.size())
            + (after == null ? 0 : 2L * after.size() + 40L * fields.width());
    if (bytes > mostBytes) {
      flush(false);
    }
  }

  boolean isEmpty() {
    return byKey.isEmpty();
  }

  /** How many updates were left out, since they lacked values and found no row to have them. */
  long unfilled() {
    return unfilled;
  }

  void clear() {
    byKey = new LinkedHashMap<>();
    steps = new ArrayList<>();
    crowded = new HashMap<>();
    bytes = 0;
  }

  /** At the end of a transaction, or at a change of columns. */
  void finish() {
    flush(true);
  }

  private KeyRows rows(List<@Nullable Object> key, Fields fields, int removed) {
    KeyRows rows = byKey.computeIfAbsent(key, KeyRows::new);
    rows.wanted = fields.isKeyed() ? Integer.MAX_VALUE : rows.wanted + removed;
    return rows;
  }

  private void flush(boolean ended) {
    findStored();
    steps.forEach(this::take);
    if (ended) {
      endTransaction();
    } else if (crowded.size() > MOST_CROWDED) {
      // So many inserts are being applied again; so many moves are a shift, which sorts itself out.
      crowded.values().removeIf(inserted -> !inserted);
      endTransaction();
    }
    write();
    Map<KeyRows, Boolean> carried = crowded;
    clear();
    carried.forEach(
        (rows, inserted) -> {
          rows.versions.clear();
          byKey.put(rows.key, rows);
          crowded.put(rows, inserted);
        });
  }

  private void findStored() {
    files.find(
        byKey.values().stream().filter(rows -> rows.wanted > 0).map(rows -> rows.key).toList(),
        (key, part, position) -> {
          KeyRows rows = byKey.get(key);
          if (rows != null && rows.versions.size() < rows.wanted) {
            rows.versions.add(new KeyRows.Version(new KeyRows.Stored(part, position)));
          }
        });
    // Only their values tell the rows of one key apart.
    withStored(
        crowded.keySet().stream().flatMap(rows -> rows.versions.stream()).toList(),
        (row, stored) -> row.values = stored);
  }

  private void take(Step step) {
    if (step.csn() != csn) {
      endTransaction();
      csn = step.csn();
    }
    KeyRows from = step.from();
    KeyRows.Version earlier =
        from == null
            ? null
            : from.take(values -> step.fields().agrees(requireNonNull(step.before()), values));
    if (from != null && from.versions.size() < 2) {
      crowded.remove(from);
    }
    KeyRows.Version row = step.row();
    if (row == null) {
      return;
    } else if (row.lacksValues() && earlier == null) {
      unfilled++;
      return;
    } else if (row.lacksValues()) {
      row.follow(requireNonNull(earlier));
    }
    KeyRows to = requireNonNull(step.to());
    to.versions.add(row);
    if (to.versions.size() > 1 && step.fields().isKeyed()) {
      crowded.merge(to, from == null, Boolean::logicalOr);
    }
  }

  private void endTransaction() {
    if (!crowded.isEmpty()) {
      crowded.keySet().forEach(KeyRows::keepNewest);
      crowded = new HashMap<>();
    }
  }

  /** Absent values are the large ones, so each passes from file to file and is not kept. */
  private void write() {
    List<KeyRows.Version> lacking = new ArrayList<>();
    for (KeyRows rows : byKey.values()) {
      for (KeyRows.Version row : rows.versions) {
        if (row.lacksValues()) {
          lacking.add(row);
        } else if (row.isNew) {
          files.add(requireNonNull(row.values));
        }
      }
    }
    withStored(
        lacking,
        (row, stored) -> {
          row.fillFrom(stored);
          files.add(requireNonNull(row.values));
          row.values = null;
        });
  }

  private void withStored(
      List<KeyRows.Version> rows, BiConsumer<KeyRows.Version, StructLike> reader) {
    Map<TableFiles.Part, Map<Integer, KeyRows.Version>> byPart = new LinkedHashMap<>();
    for (KeyRows.Version row : rows) {
      KeyRows.Stored stored = requireNonNull(row.stored);
      byPart.computeIfAbsent(stored.part(), any -> new HashMap<>()).put(stored.position(), row);
    }
    byPart.forEach(
        (part, byPosition) ->
            files.readAll(
                part,
                (stored, position) -> {
                  KeyRows.Version row = byPosition.get(position);
                  if (row != null) {
                    reader.accept(row, stored);
                  }
                }));
  }
}
