package io.strait.node.connector.handler;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableName;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record for a handler. Rows are in the text forms of {@link DataType.Kind}. A field is {@link
 * Row#ABSENT} only where the source has not logged it.
 *
 * @param before of a delete; of an update, unless the source logged nothing but the new row
 * @param after of an insert or an update
 * @param position see {@link Positions}
 */
public record Change(
    Shape shape,
    Kind kind,
    @Nullable Row before,
    @Nullable Row after,
    Map<String, String> tokens,
    Place place,
    long position,
    Part part) {

  public enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE
  }

  /** Of its transaction, as GoldenGate numbers it. Known only where {@code ${txind}} is used. */
  public enum Part {
    FIRST(0),
    MIDDLE(1),
    LAST(2),
    WHOLE(3);

    public final int number;

    Part(int number) {
      this.number = number;
    }
  }

  /** The one image that a row format has; null for a truncate. */
  public @Nullable Row row() {
    return after != null ? after : before;
  }

  /** {@link DeliveryTarget} puts a load at the end of the last event, or before the first. */
  public boolean isLoaded() {
    return place.event() == 0 || place.record() >= Integer.MAX_VALUE - 1;
  }

  /** As {@link #before}, but an update always has one, if only of its unchanged key. */
  public @Nullable Row knownBefore() {
    if (before != null || after == null || kind != Kind.UPDATE) {
      return before;
    }
    RowBuilder known = new RowBuilder(64);
    int field = after.start();
    for (Column column : shape.columns()) {
      if (column.identifying()) {
        known.copy(after, field);
      } else {
        known.mark(Row.ABSENT);
      }
      field = after.next(field);
    }
    return known.build();
  }

  /** Whether an update gives its row another key. Without a key, every update does. */
  public boolean movesRow() {
    if (before == null || after == null) {
      return false;
    }
    for (int column : shape.key()) {
      int was = before.field(column);
      int is = after.field(column);
      if (before.lengthAt(was) != Row.ABSENT
          && !Arrays.equals(
              before.data(), was, before.next(was), after.data(), is, after.next(is))) {
        return true;
      }
    }
    return shape.key().length == 0;
  }

  Change as(Kind other) {
    return new Change(
        shape,
        other,
        other == Kind.INSERT ? null : before,
        other == Kind.DELETE ? null : after,
        tokens,
        place,
        position,
        part);
  }

  Change at(Part other) {
    return new Change(shape, kind, before, after, tokens, place, position, other);
  }

  /** For a value that the target cannot hold. The remedy is a whole sentence. */
  public Rejection unfit(int column, String reason, String remedy) {
    return new Rejection(
        Code.VALUE_DOES_NOT_FIT,
        "Column "
            + TableName.readable(shape.columns().get(column).name())
            + " of "
            + shape.table()
            + ", key "
            + shape.describeKey(requireNonNull(row()))
            + ": "
            + reason
            + ". "
            + remedy);
  }

  /** For a target that has no way to say that a value is absent. */
  public Rejection lacking(int column) {
    return unfit(
        column,
        "the source did not log its value, and NULL would be wrong",
        "Give ADD TRANDATA "
            + shape.definition().name()
            + " on the source, then RELOAD the table.");
  }
}
