package io.strait.node.replication.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.testing.Rows;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RowSelectionTest {
  private static final TableDefinition SALE = table(true);

  /** Each step gives a row a region, or with 0 deletes it. */
  @Property(tries = 200, seed = "5")
  void aFilteredTrailKeepsATargetEqualToTheRowsThatPass(
      @ForAll @Size(max = 40) List<@IntRange(max = 15) Integer> steps) {
    TableShaping shaping =
        shaping(
            SALE,
            "TABLE s.t, WHERE (region = 1);\nTABLE s.t, FILTER (region = 2 AND @GETENV ('TRANSACTION', 'CSN') >= 0);");
    Map<String, String> source = new TreeMap<>();
    Map<String, String> target = new TreeMap<>();
    for (int step : steps) {
      String id = String.valueOf(step / 4);
      String region = step % 4 == 0 ? null : String.valueOf(step % 4);
      String was = region == null ? source.remove(id) : source.put(id, region);
      if (was == null && region == null) {
        continue;
      }
      for (Entry.RowChange taken :
          take(
              shaping,
              was == null ? null : Rows.text(id, was),
              region == null ? null : Rows.text(id, region))) {
        assertThat(target.containsKey(id)).isEqualTo(taken.operation() != Entry.Operation.INSERT);
        target.compute(
            id, (any, old) -> taken.after() == null ? null : Rows.values(taken.after()).get(1));
      }
    }
    source.values().removeIf("3"::equals);
    assertThat(target).isEqualTo(source);
  }

  @Test
  void aChangeThatLacksTheTestedColumnIsAnErrorEvenBehindAGuard() {
    for (String filter : List.of("region = 1", "region = @PRESENT AND region = 1")) {
      TableShaping shaping = shaping(table(false), "TABLE s.t, WHERE (" + filter + ");");
      assertThatThrownBy(() -> take(shaping, Rows.text("1", Rows.ABSENT), null))
          .hasMessageContaining("lacks the earlier value");
    }
  }

  @Test
  void keepFilteredRowsAndFiltersOfChangesMoveNoRow() {
    Row in = Rows.text("1", "1");
    Row out = Rows.text("1", "3");
    for (String statement :
        List.of(
            "KEEPFILTEREDROWS\nTABLE s.t, WHERE (region = 1);",
            "TABLE s.t, FILTER (ON UPDATE, region = 1);",
            "TABLE s.t, FILTER (region < @BEFORE (region));")) {
      TableShaping shaping = shaping(SALE, statement);
      assertThat(take(shaping, in, out)).isEmpty();
      assertThat(take(shaping, out, in))
          .extracting(Entry.RowChange::operation)
          .containsExactly(Entry.Operation.UPDATE);
    }
  }

  private static List<Entry.RowChange> take(TableShaping shaping, Row before, Row after) {
    Entry.Operation operation =
        before == null
            ? Entry.Operation.INSERT
            : after == null ? Entry.Operation.DELETE : Entry.Operation.UPDATE;
    List<Entry.RowChange> taken = new ArrayList<>();
    shaping.map(
        new Entry.RowChange(shaping.output(), operation, before, after), Place.ofLoad(1), taken);
    return taken;
  }

  private static TableShaping shaping(TableDefinition table, String statements) {
    return new TableShaping(table, TableShapingTest.rules(statements), "e", null);
  }

  private static TableDefinition table(boolean wholeRows) {
    DataType number = DataType.of(DataType.Kind.INT32);
    return Rows.table(1, "s.t")
        .with(
            List.of(
                new Column("id", number, 23, -1, "int", true, false),
                new Column("region", number, 23, -1, "int", wholeRows, false)),
            List.of("id"));
  }
}
