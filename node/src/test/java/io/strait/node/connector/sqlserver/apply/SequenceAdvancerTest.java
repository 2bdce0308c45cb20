package io.strait.node.connector.sqlserver.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.SequenceValue;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many numbers are drawn, over a scripted connection. The sequence goes from -100 to 100. */
class SequenceAdvancerTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      # current, start, step, may draw, the source's number, drawn, outcome
      5,  1,  1,  true,  9,   true,  4
      5,  1,  1,  true,  9,   false, 3
      1,  1,  1,  true,  1,   true,  1
      1,  1,  1,  true,  1,   false, none
      9,  1,  1,  false, 5,   true,  none
      20, 0,  10, true,  45,  true,  2
      -3, -1, -1, true,  -10, true,  7
      5,  1,  1,  false, 9,   true,  noted
      5,  1,  1,  true,  101, true,  noted
      """)
  void aSequencePassesTheSourcesNumberAndNeverGoesBack(
      long current,
      long start,
      long step,
      boolean mayDraw,
      long number,
      boolean drawn,
      String outcome)
      throws SQLException {
    Script script = new Script(16);
    List<String> happened = new ArrayList<>();
    script.always(
        "sys.sequences",
        BigDecimal.valueOf(current),
        BigDecimal.valueOf(start),
        step,
        BigDecimal.valueOf(-100),
        BigDecimal.valueOf(100),
        false,
        mayDraw);
    script.on(
        "sp_sequence_get_range",
        (sql, given) -> {
          happened.add(given.get(1).toString());
          return Script.Result.none();
        });
    SequenceValue value = new SequenceValue(Rows.name("dbo.s"), List.of(), number, drawn, number);

    List<SequenceValue> found =
        new SequenceAdvancer(new SqlServerVendor(), script.connect())
            .follow(List.of(value), note -> happened.add("noted"));

    assertThat(happened.isEmpty() ? "none" : String.join(", ", happened)).isEqualTo(outcome);
    assertThat(found).hasSize(outcome.equals("noted") ? 0 : 1);
  }
}
