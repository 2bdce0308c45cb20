package io.strait.node.connector.sqlserver.apply;

import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.cutover.Counter;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Moves a target's sequences forward by drawing a range of numbers. Unlike ALTER SEQUENCE, that
 * holds no lock and outlasts a rollback. An identity column follows its rows by itself.
 */
record SequenceAdvancer(Vendor vendor, Connection open) {
  private static final String STATE =
      """
      select cast(current_value as numeric(38)), cast(start_value as numeric(38)),
        cast(increment as bigint), cast(minimum_value as numeric(38)),
        cast(maximum_value as numeric(38)), is_cycling, has_perms_by_name(?, 'OBJECT', 'UPDATE')
      from sys.sequences where object_id = object_id(?)""";

  private static final String DRAW =
      """
      declare @first sql_variant;
      exec sys.sp_sequence_get_range ?, ?, @range_first_value = @first output""";

  /** {@code given} is the last number that it is sure to have given. */
  private record State(
      BigInteger current, BigInteger given, Counter.Range range, boolean mayDraw) {}

  List<SequenceValue> follow(List<SequenceValue> values, Consumer<String> notes)
      throws SQLException {
    List<SequenceValue> found = new ArrayList<>();
    for (SequenceValue value : values) {
      String name = vendor.quote(value.name());
      Optional<State> state = Sql.first(open, STATE, SequenceAdvancer::state, name, name);
      if (state.isPresent() && advance(name, state.get(), value)) {
        found.add(value);
      } else if (state.isPresent()) {
        notes.accept(
            "Sequence "
                + value.name()
                + " does not keep up with the source's. GRANT UPDATE on it, and see that its range is as wide.");
      }
    }
    return found;
  }

  private boolean advance(String name, State state, SequenceValue value) throws SQLException {
    Counter.Range range = state.range();
    BigInteger number = BigInteger.valueOf(value.number());
    BigInteger spent = value.drawn() ? number : range.before(number);
    BigInteger count =
        new BigDecimal(spent.subtract(state.given()))
            .divide(BigDecimal.valueOf(range.step()), 0, RoundingMode.FLOOR)
            .toBigInteger();
    if (count.signum() <= 0) {
      return true;
    }
    BigInteger farthest = state.current().add(count.multiply(BigInteger.valueOf(range.step())));
    if (!state.mayDraw() || !range.holds(farthest) || count.bitLength() >= Long.SIZE) {
      return false;
    }
    Sql.update(open, DRAW, name, count.longValueExact());
    return true;
  }

  /** Until the first number is drawn, current_value is that number. */
  private static State state(ResultSet row) throws SQLException {
    BigInteger current = Counter.number(row, 1);
    boolean mayBeUnused = current.equals(Counter.number(row, 2));
    Counter.Range range = Counter.Range.at(row, 3);
    return new State(
        current, mayBeUnused ? range.before(current) : current, range, row.getBoolean(7));
  }
}
