package io.strait.persistence.change;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a sequence stands.
 *
 * @param uses the columns that draw from it; none if the application does so itself
 * @param drawn whether it has given {@code number}; if not, that is its next
 * @param previous the number that the trail last had for it; the same as {@code number} if none
 */
public record SequenceValue(
    TableName name, List<Use> uses, long number, boolean drawn, long previous) {
  public record Use(TableName table, String column) {}

  public SequenceValue placedAt(TableName otherName, List<Use> otherUses) {
    return new SequenceValue(otherName, otherUses, number, drawn, previous);
  }

  public SequenceValue after(long earlier) {
    return new SequenceValue(name, uses, number, drawn, earlier);
  }

  public boolean standsLike(@Nullable SequenceValue other) {
    return other != null && other.number == number && other.drawn == drawn;
  }
}
