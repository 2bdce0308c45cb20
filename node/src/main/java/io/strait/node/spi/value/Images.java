package io.strait.node.spi.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and completes rows. */
public final class Images {
  /** Of a row in text form; null for NULL and for an absent value. */
  public static @Nullable String text(Row row, int field) {
    int length = row.lengthAt(field);
    return length < 0 ? null : new String(row.data(), field + Integer.BYTES, length, UTF_8);
  }

  /** The after image, with the unchanged values that only the before image has. */
  public static Row wholeAfter(Entry.RowChange change) {
    Row before = change.before();
    return before == null ? change.result() : change.result().filledFrom(before);
  }

  public static Row withNullForAbsent(Row row) {
    RowBuilder filled = new RowBuilder(row.size());
    for (int field = row.start(); field < row.end(); field = row.next(field)) {
      if (row.lengthAt(field) == Row.ABSENT) {
        filled.mark(Row.NULL);
      } else {
        filled.copy(row, field);
      }
    }
    return filled.build();
  }

  private Images() {}

  /** In text form; null is NULL. */
  public static Row row(List<@Nullable String> values) {
    RowBuilder row = new RowBuilder(64);
    for (String value : values) {
      if (value == null) {
        row.mark(Row.NULL);
      } else {
        row.text(value);
      }
    }
    return row.build();
  }
}
