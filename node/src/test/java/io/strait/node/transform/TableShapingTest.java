package io.strait.node.transform;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.ExtractParams;
import io.strait.config.params.ParamsParser;
import io.strait.config.rules.TableRule;
import io.strait.node.testing.Rows;
import io.strait.node.types.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableShapingTest {
  @Test
  void aLoadReadsWhatTheDecidingStatementsSelect() {
    String few = "TABLE s.t, SQLPREDICATE 'WHERE id < 3';";

    assertThat(TableShaping.predicateOf(rules("TABLE s.*;\n" + few))).isEqualTo("id < 3");
    assertThat(TableShaping.predicateOf(rules("TABLE s.t, TOKENS (a = 'b');\n" + few)))
        .isEqualTo("id < 3");
    assertThat(TableShaping.predicateOf(rules(few + "\nTABLE s.t, SQLPREDICATE 'WHERE id > 7';")))
        .isEqualTo("(id < 3\n) or (id > 7\n)");
    assertThat(TableShaping.predicateOf(rules(few + "\nTABLE s.t;"))).isNull();
  }

  @Test
  void aMessageShowsNoHiddenColumnOfATableWithNoKey() {
    DataType text = DataType.of(DataType.Kind.TEXT);
    TableDefinition table =
        Rows.table(1, "s.t")
            .with(
                Stream.of("id", "seat", "note", "large")
                    .map(name -> new Column(name, text, 25, -1, "text", true, false))
                    .toList(),
                List.of());
    Entry.RowChange change =
        new Entry.RowChange(
            table, Entry.Operation.INSERT, null, Images.row(List.of("1", "2", "secret", "4")));

    TableShaping shaping = new TableShaping(table, rules("TABLE *.*, COLSEXCEPT (note);"), "e");

    assertThat(Discards.keyOf(shaping.withoutHidden(change)))
        .isEqualTo("(id, seat, large)=(1, 2, 4)");
  }

  private static List<TableRule> rules(String statements) {
    return ((ExtractParams) ParamsParser.parse("e.prm", "EXTRACT e\nEXTTRAIL aa\n" + statements))
        .outputs()
        .get(0)
        .tables();
  }
}
