package io.strait.node.replication.transform;

import static io.strait.node.testing.Rows.names;
import static io.strait.node.testing.Rows.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.params.ExtractParams;
import io.strait.config.params.ParamsParser;
import io.strait.node.support.run.Discard;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableFilterTest {
  private static final TableDefinition ORDERS = table(1, "shop.Orders");
  private static final TableDefinition OLD = table(2, "parts.log_old", "shop.log");
  private static final TableDefinition NEW = table(3, "parts.log_new", "shop.log");

  private final List<TableDefinition> strays = new ArrayList<>();
  private final List<Discard> discards = new ArrayList<>();

  @Test
  void takesNamedTablesAndThePartitionsOfNamedParents() {
    assertThat(taken(filter("TABLE SHOP.orders;"))).containsExactly(ORDERS);
    assertThat(taken(filter("TABLE shop.log;"))).containsExactly(OLD, NEW);
    assertThat(taken(filter("TABLE shop.\"orders\";"))).isEmpty();
  }

  @Test
  void anExcludedTableIsNoStray() {
    assertThat(taken(filter("TABLEEXCLUDE parts.*old;\nTABLE shop.*;")))
        .containsExactly(ORDERS, NEW);
    assertThat(strays).isEmpty();
  }

  @Test
  void asksOnceAboutATableThatNothingNames() {
    TableFilter filter = filter("TABLE shop.log;");
    taken(filter);
    taken(filter);

    assertThat(strays).containsExactly(ORDERS);
  }

  @Test
  void passesWhatBelongsToNoTable() {
    TableFilter filter = filter("TABLE other.*;");
    Entry barrier = new Entry.Barrier("b");

    assertThat(filter.apply(barrier)).isSameAs(barrier);
    assertThat(filter.apply(new Entry.SchemaChange(ORDERS, Entry.SchemaChange.JOINED, Map.of())))
        .isNull();
  }

  @Test
  void theFirstMatchingStatementDecidesAboutTruncates() {
    TableFilter filter = filter("IGNORETRUNCATES\nTABLE shop.orders;\nGETTRUNCATES\nTABLE shop.*;");

    assertThat(taken(filter)).containsExactly(ORDERS, OLD, NEW);
    assertThat(filter.apply(new Entry.Truncate(List.of(ORDERS), List.of()))).isNull();
    assertThat(filter.apply(new Entry.Truncate(List.of(ORDERS, OLD, NEW), names("shop.log"))))
        .isEqualTo(new Entry.Truncate(List.of(OLD, NEW), names("shop.log")));
  }

  @Test
  void aParentIsNotEmptiedWholeIfOnePartitionIgnoresTruncates() {
    TableFilter filter =
        filter("IGNORETRUNCATES\nTABLE parts.log_old;\nGETTRUNCATES\nTABLE shop.log;");

    assertThat(filter.apply(new Entry.Truncate(List.of(OLD, NEW), names("shop.log"))))
        .isEqualTo(new Entry.Truncate(List.of(NEW), List.of()));
  }

  @Test
  void neitherAFaultNorADiscardShowsAHiddenColumnOfATableWithNoKey() {
    DataType text = DataType.of(DataType.Kind.TEXT);
    TableDefinition keyless =
        ORDERS.with(
            Stream.of("name", "card", "note")
                .map(name -> new Column(name, text, 25, -1, "text", true, false))
                .toList(),
            List.of());
    RowBuilder row = new RowBuilder(64);
    row.text("Ann");
    row.text("4111");
    row.mark(Row.ABSENT);
    Entry change = new Entry.RowChange(keyless, Entry.Operation.INSERT, null, row.build());
    String hiding = "TABLE shop.orders, COLSEXCEPT (card), ";

    assertThatThrownBy(
            () -> filter(hiding + "FILTER (@STREQ(name, 'Bo'), RAISEERROR 20001);").apply(change))
        .hasMessageContaining("Ann")
        .hasMessageNotContaining("4111");
    assertThat(filter(hiding + "FILTER (@STREQ(note, 'x'));").apply(change)).isNull();
    assertThat(discards)
        .singleElement()
        .extracting(Discard::text)
        .asString()
        .contains("Ann")
        .doesNotContain("4111");
  }

  @Test
  void theSequenceOfAHiddenColumnStaysBackWhenThatIsRenamed() {
    TableFilter filter = filter("SEQUENCE shop.*;\nTABLE shop.orders, COLSEXCEPT (pin);");
    Function<String, TableDefinition> having =
        name ->
            ORDERS.with(
                Stream.of("id", name)
                    .map(
                        each ->
                            new Column(
                                each, DataType.of(DataType.Kind.TEXT), 25, -1, "text", true, false))
                    .toList(),
                List.of("id"));
    Function<String, Entry> sequenceOf =
        column ->
            new Entry.Sequences(
                List.of(
                    new SequenceValue(
                        new TableName("shop", "seq"),
                        List.of(new SequenceValue.Use(ORDERS.name(), column)),
                        7,
                        true,
                        7)));

    filter.apply(
        new Entry.Ddl(
            having.apply("pin"),
            having.apply("code"),
            List.of(new Alteration.RenameColumn("pin", "code"))));

    assertThat(filter.apply(sequenceOf.apply("code"))).isNull();
    assertThat(filter.apply(sequenceOf.apply("id"))).isNotNull();
  }

  private static List<TableDefinition> taken(TableFilter filter) {
    return Stream.of(ORDERS, OLD, NEW)
        .filter(
            table ->
                filter.apply(new Entry.RowChange(table, Entry.Operation.INSERT, null, Rows.text()))
                    != null)
        .toList();
  }

  private TableFilter filter(String statements) {
    ExtractParams params =
        (ExtractParams) ParamsParser.parse("ext.prm", "EXTRACT ext\nEXTTRAIL aa\n" + statements);
    return new TableFilter(
        params,
        params.outputs().get(0),
        table -> {
          strays.add(table);
          return false;
        },
        discards::add);
  }
}
