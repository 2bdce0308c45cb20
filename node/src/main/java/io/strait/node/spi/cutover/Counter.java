package io.strait.node.spi.cutover;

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
public record Counter(
    @Nullable TableName sequence, BigInteger next, boolean drawn, Range range, List<Use> uses) {

  /** The step is negative for one that counts down. */
  public record Range(long step, BigInteger least, BigInteger most, boolean cycles) {
    /** Every engine's sequences can reach this far in both directions. */
    private static final BigInteger PORTABLE = BigInteger.valueOf(Long.MAX_VALUE - 1);

    public static Range unbounded(long step) {
      return new Range(step, PORTABLE.negate(), PORTABLE, false);
    }

    /** From four columns of a result, in the order of the components. */
    public static Range at(ResultSet row, int first) throws SQLException {
      return new Range(
          row.getLong(first),
          number(row, first + 1),
          number(row, first + 2),
          row.getBoolean(first + 3));
    }

    public BigInteger after(BigInteger number) {
      return number.add(BigInteger.valueOf(step));
    }

    /** The first number beyond a value, of the series that includes {@code member}. */
    public BigInteger beyond(BigInteger value, BigInteger member) {
      BigInteger offset = value.subtract(member).mod(BigInteger.valueOf(step).abs());
      BigInteger atOrBelow = value.subtract(offset);
      return step > 0 || offset.signum() == 0 ? after(atOrBelow) : atOrBelow;
    }

    public BigInteger before(BigInteger number) {
      return number.subtract(BigInteger.valueOf(step));
    }

    public boolean holds(BigInteger number) {
      return number.compareTo(least) >= 0 && number.compareTo(most) <= 0;
    }

    /** The options of CREATE SEQUENCE. */
    public String startingWith(BigInteger next) {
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
  public record Use(TableName table, String column, boolean plain) {
    boolean isOn(Use other) {
      return table.equals(other.table) && column.equals(other.column);
    }

    @Override
    public String toString() {
      return table + "." + TableName.readable(column);
    }
  }

  public static BigInteger number(ResultSet row, int column) throws SQLException {
    return row.getBigDecimal(column).toBigInteger();
  }

  public boolean serves(Use column) {
    return uses.stream().anyMatch(column::isOn);
  }

  public boolean hasYetToPass(BigInteger number) {
    return number.compareTo(next) * Long.signum(range.step()) > 0;
  }

  @Override
  public String toString() {
    return sequence == null ? "the counter of " + uses.get(0) : "sequence " + sequence;
  }
}
