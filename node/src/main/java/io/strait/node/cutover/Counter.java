package io.strait.node.cutover;

import io.strait.persistence.change.TableName;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What hands out numbers: a sequence, or an identity or auto-increment column.
 *
 * @param sequence null for one that is part of its only column
 * @param next the number that it would give now; beyond its range if it is spent
 * @param drawn whether it has given any
 */
record Counter(
    @Nullable TableName sequence, BigInteger next, boolean drawn, Range range, List<Use> uses) {

  /** The step is negative for one that counts down. */
  record Range(long step, BigInteger least, BigInteger most, boolean cycles) {
    /** Every engine's sequences can reach this far in both directions. */
    private static final BigInteger PORTABLE = BigInteger.valueOf(Long.MAX_VALUE - 1);

    static Range unbounded(long step) {
      return new Range(step, PORTABLE.negate(), PORTABLE, false);
    }

    /** From four columns of a result, in the order of the components. */
    static Range at(ResultSet row, int first) throws SQLException {
      return new Range(
          row.getLong(first),
          number(row, first + 1),
          number(row, first + 2),
          row.getBoolean(first + 3));
    }

    BigInteger after(BigInteger number) {
      return number.add(BigInteger.valueOf(step));
    }

    BigInteger before(BigInteger number) {
      return number.subtract(BigInteger.valueOf(step));
    }

    boolean holds(BigInteger number) {
      return number.compareTo(least) >= 0 && number.compareTo(most) <= 0;
    }

    /** The options of CREATE SEQUENCE. */
    String startingWith(BigInteger next) {
      return "start with %s increment by %s minvalue %s maxvalue %s%s"
          .formatted(
              cycles && !holds(next) ? (step > 0 ? least : most) : next,
              step,
              least.max(PORTABLE.negate()),
              most.min(PORTABLE),
              cycles ? " cycle" : "");
    }
  }

  /**
   * A column that draws from it.
   *
   * @param plain whether the column's default is the number itself, and no expression of it
   */
  record Use(TableName table, String column, boolean plain) {
    boolean isOn(Use other) {
      return table.equals(other.table) && column.equals(other.column);
    }

    @Override
    public String toString() {
      return table + "." + TableName.readable(column);
    }
  }

  static BigInteger number(ResultSet row, int column) throws SQLException {
    return row.getBigDecimal(column).toBigInteger();
  }

  boolean serves(Use column) {
    return uses.stream().anyMatch(column::isOn);
  }

  boolean hasYetToPass(BigInteger number) {
    return number.compareTo(next) * Long.signum(range.step()) > 0;
  }

  @Override
  public String toString() {
    return sequence == null ? "the counter of " + uses.get(0) : "sequence " + sequence;
  }
}
