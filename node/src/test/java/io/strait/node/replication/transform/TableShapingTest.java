package io.strait.node.replication.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.params.ExtractParams;
import io.strait.config.params.ParamsParser;
import io.strait.config.rules.TableRule;
import io.strait.node.spi.value.Images;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableShapingTest {
  @Test
  void aLoadReadsWhatTheDecidingStatementsSelect() {
    String few = "TABLE s.t, SQLPREDICATE 'WHERE id < 3';";

    assertThat(TableStatements.predicateOf(rules("TABLE s.*;\n" + few))).isEqualTo("id < 3");
    assertThat(TableStatements.predicateOf(rules("TABLE s.t, TOKENS (a = 'b');\n" + few)))
        .isEqualTo("id < 3");
    assertThat(
            TableStatements.predicateOf(rules(few + "\nTABLE s.t, SQLPREDICATE 'WHERE id > 7';")))
        .isEqualTo("(id < 3\n) or (id > 7\n)");
    assertThat(TableStatements.predicateOf(rules(few + "\nTABLE s.t;"))).isNull();
  }

  @Test
  void aMessageShowsNoHiddenColumnOfATableWithNoKey() {
    TableDefinition table = keyless();
    Entry.RowChange change =
        new Entry.RowChange(
            table, Entry.Operation.INSERT, null, Images.row(List.of("1", "2", "secret", "4")));

    TableShaping shaping =
        new TableShaping(table, rules("TABLE *.*, COLSEXCEPT (note);"), "e", null);

    assertThat(Discards.keyOf(shaping.withoutHidden(change)))
        .isEqualTo("(id, seat, large)=(1, 2, 4)");
  }

  @Test
  void rowsAreNeverGivenTheTargetOrColmapOfAnotherStatement() {
    TableDefinition table = keyless();
    String first = "TABLE s.t, TARGET s.a, COLMAP (USEDEFAULTS, note = 'a'), WHERE (id = 1);\n";

    assertThatThrownBy(
            () -> new TableShaping(table, rules(first + "TABLE s.t, TARGET s.b;"), "e", null))
        .hasMessageContaining("differ in their TARGET");
    assertThatThrownBy(
            () ->
                new TableShaping(
                    table, rules(first + "TABLE s.t, TARGET s.a, WHERE (id = 2);"), "e", null))
        .hasMessageContaining("differ in their COLMAP");
    for (String agreeing :
        List.of(
            first + first.replace("id = 1", "id = 2"),
            first + "TABLE s.t, TOKENS (a = 'b');\nTABLE s.*;",
            "TABLE s.t*, TARGET s.a;\nTABLE s.*;")) {
      assertThat(new TableShaping(table, rules(agreeing), "e", null).output().name())
          .isEqualTo(new TableName("s", "a"));
    }
  }

  private static TableDefinition keyless() {
    DataType text = DataType.of(DataType.Kind.TEXT);
    return Rows.table(1, "s.t")
        .with(
            Stream.of("id", "seat", "note", "large")
                .map(name -> new Column(name, text, 25, -1, "text", true, false))
                .toList(),
            List.of());
  }

  static List<TableRule> rules(String statements) {
    return ((ExtractParams) ParamsParser.parse("e.prm", "EXTRACT e\nEXTTRAIL aa\n" + statements))
        .outputs()
        .get(0)
        .tables();
  }
}
