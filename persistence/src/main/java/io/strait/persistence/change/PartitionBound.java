package io.strait.persistence.change;

import java.util.List;

/**
 * Which of its parent's rows a partition holds.
 *
 * @param from a list's values; a range's lower end; or a hash's modulus and remainder
 * @param to a range's upper end, which is not part of it
 */
public record PartitionBound(Kind kind, List<Datum> from, List<Datum> to) {
  public enum Kind {
    DEFAULT,
    LIST,
    RANGE,
    HASH
  }

  /** {@code text} is empty for all but a value. */
  public record Datum(Mark mark, String text) {}

  public enum Mark {
    VALUE,
    NULL,
    MINVALUE,
    MAXVALUE
  }
}
