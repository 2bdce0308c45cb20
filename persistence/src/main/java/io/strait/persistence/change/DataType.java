package io.strait.persistence.change;

/**
 * A column's type in terms that every engine shares. Each kind has one text form, in which any
 * source's values can reach any target.
 *
 * @param size the most digits, characters or bytes; {@link #UNSIZED} for no limit
 * @param scale the digits after the point, of a number or of the seconds; {@link #UNSIZED} for any
 */
public record DataType(Kind kind, int size, int scale) {
  public static final int UNSIZED = Integer.MIN_VALUE;

  /** The text forms are PostgreSQL's, with ISO dates, in UTC. */
  public enum Kind {
    /** {@code t} or {@code f}. */
    BOOLEAN,
    INT16,
    INT32,
    INT64,
    /** Digits with no exponent; also {@code NaN} and {@code Infinity} where the source has them. */
    DECIMAL,
    FLOAT32,
    FLOAT64,
    /** Padded with blanks to its size. */
    CHAR,
    TEXT,
    /** {@code \x00ff}. */
    BYTES,
    /** {@code 2021-03-14}; also what only the source takes for a date, as {@code 0000-00-00}. */
    DATE,
    /** {@code 02:30:00.5}. */
    TIME,
    /** A wall clock: {@code 2021-03-14 02:30:00.5}. */
    TIMESTAMP,
    /** {@code 2021-03-14 02:30:00.5+00}. */
    INSTANT,
    /** {@code 1 year 2 mons 3 days -04:05:06}; hours may pass 24. */
    INTERVAL,
    UUID,
    JSON,
    /** The source's own text, as of an array or an enum. */
    OTHER;

    public boolean isNumber() {
      return switch (this) {
        case INT16, INT32, INT64, DECIMAL, FLOAT32, FLOAT64 -> true;
        default -> false;
      };
    }
  }

  public static DataType of(Kind kind) {
    return new DataType(kind, UNSIZED, UNSIZED);
  }
}
