package io.strait.node.replication.transform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Discard;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes down a change that is not delivered, so that an operator can make it by hand. */
public final class Discards {
  public static final String UNTESTABLE = "A value that its filter needs is MISSING.";

  private static final int LONGEST_KEY_VALUE = 80;
  private static final int MOST_KEY_COLUMNS = 12;
  private static final int LARGEST_KEPT_ROW = 1 << 20;

  public static String untestable() {
    return "Changes are discarded when a value of their filter is MISSING, as that of a lookup with no row, or with KEEPFILTEREDROWS a column that the log lacks. VIEW DISCARD lists them.";
  }

  /** {@code to} is the table or the trail that it was meant for. */
  public static Discard of(Entry.RowChange change, Place place, String to, String reason) {
    Entry.RowChange text = new TextForm(change.table()).convert(change);
    Discard heading = withoutValues(change, place, to, reason);
    StringBuilder lines = new StringBuilder(heading.text());
    describe("before", text.before(), change.table(), lines);
    describe("after", text.after(), change.table(), lines);
    return new Discard(heading.id(), lines.toString());
  }

  /** With only its key, for a table whose other columns may have to stay hidden. */
  public static Discard withoutValues(
      Entry.RowChange change, Place place, String to, String reason) {
    // The rows of a load's slices share their places.
    String row = place.event() == 0 ? " " + change.identity().hashCode() : "";
    return new Discard(
        place.csn() + " " + place.sequence() + row + " " + to,
        change.operation()
            + " of key "
            + keyOf(change)
            + " in "
            + change.table().name()
            + " for "
            + to
            + " at "
            + Position.format(place.csn())
            + ". "
            + Fault.sentence(reason));
  }

  /** The columns and values that identify its row, for a message. */
  public static String keyOf(Entry.RowChange change) {
    TableDefinition table = change.table();
    Row row = new TextForm(table).convert(change.identity());
    List<Integer> shown =
        IntStream.range(0, table.columns().size())
            .filter(
                i -> table.key().isEmpty() || table.key().contains(table.columns().get(i).name()))
            .limit(MOST_KEY_COLUMNS)
            .boxed()
            .toList();
    return shown.stream()
            .map(i -> TableName.readable(table.columns().get(i).name()))
            .collect(joining(", ", "(", ")="))
        + shown.stream()
            .map(i -> requireNonNullElse(Images.text(row, row.field(i)), "NULL"))
            .map(
                value ->
                    value.length() > LONGEST_KEY_VALUE
                        ? value.substring(0, LONGEST_KEY_VALUE) + "..."
                        : value)
            .collect(joining(", ", "(", ")"));
  }

  /** As {@link #of}, but with only the key of a row that is too large to keep. */
  public static Discard bounded(Entry.RowChange change, Place place, String to, String reason) {
    return change.size() > LARGEST_KEPT_ROW
        ? withoutValues(change, place, to, reason)
        : of(change, place, to, reason);
  }

  private static void describe(
      String image, @Nullable Row row, TableDefinition table, StringBuilder lines) {
    if (row == null) {
      return;
    }
    int field = row.start();
    for (Column column : table.columns()) {
      if (row.lengthAt(field) != Row.ABSENT) {
        String value = Images.text(row, field);
        lines.append("\n  " + image + " " + TableName.readable(column.name()) + " = ");
        lines.append(value == null ? "NULL" : "'" + value.replace("'", "''") + "'");
      }
      field = row.next(field);
    }
  }

  private Discards() {}
}
