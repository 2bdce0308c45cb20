package io.strait.node.replication.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.ParamsParser;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.MapRule;
import io.strait.node.replication.transform.RowTransform;
import io.strait.node.spi.table.Table;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a target gets of an instant with an offset, and what a comparison makes of it. */
class KeptOffsetsTest {
  private static final String LOCAL = "2021-12-31 20:30:00.5-05:00";
  private static final String UTC = "2022-01-01 01:30:00.5+00";
  private static final Column ZONED = instant("timestamp(6) with time zone");
  private static final TableDefinition SOURCE = table("oracle");

  @Test
  void onlyTheSameEngineGetsTheOffset() {
    assertThat(mapped("", Table.of(SOURCE), LOCAL)).isEqualTo(LOCAL);
    assertThat(mapped(", COLMAP (at = at)", Table.of(SOURCE), LOCAL)).isEqualTo(LOCAL);
    assertThat(mapped("", Table.of(table("sqlserver")), LOCAL)).isEqualTo(UTC);
    assertThat(mapped("", null, LOCAL)).isEqualTo(UTC);
    assertThat(mapped("", null, UTC)).isEqualTo(UTC);
    assertThat(mapped("", null, "0001-01-01 00:30:00+01:00"))
        .isEqualTo("0001-12-31 23:30:00+00 BC");
    assertThat(mapped(", COLMAP (at = @STREXT(at, 1, 10))", null, LOCAL)).isEqualTo("2022-01-01");
  }

  @Test
  void aLostOffsetIsADifferenceOnlyWhereBothEndsKeepOne() {
    assertThat(agree(ZONED, true)).isFalse();
    assertThat(agree(instant("timestamp(9) with time zone"), true)).isFalse();
    assertThat(agree(instant("timestamp(6) with local time zone"), true)).isTrue();
    assertThat(agree(instant("datetimeoffset(6)"), false)).isTrue();
  }

  private static boolean agree(Column target, boolean sameEngine) {
    TextNormalizer normalizer = TextNormalizer.between(ZONED, target, sameEngine);
    return normalizer.of(ZONED).apply(LOCAL).equals(normalizer.of(target).apply(UTC));
  }

  private static String mapped(String options, Table target, String value) {
    MapRule rule =
        ((ReplicatParams)
                ParamsParser.parse(
                    "r.prm", "REPLICAT r\nUSERIDALIAS a\nMAP s.t, TARGET s.t" + options + ";"))
            .maps()
            .get(0);
    RowTransform transform =
        new RowTransform(
            SOURCE,
            rule,
            SOURCE.name(),
            RowTransform.needsShape(rule, SOURCE) ? target : null,
            "r");
    List<Entry.RowChange> mapped = new ArrayList<>();
    transform.map(
        new Entry.RowChange(SOURCE, Entry.Operation.INSERT, null, Rows.text(value)),
        Place.ofLoad(0),
        null,
        (lookup, values) -> Map.of(),
        mapped);
    assertThat(transform.takeConverted()).isFalse();
    return Rows.values(mapped.get(0).result()).get(0);
  }

  private static Column instant(String typeName) {
    return new Column(
        "at",
        new DataType(DataType.Kind.INSTANT, DataType.UNSIZED, 6),
        0,
        -1,
        typeName,
        true,
        false);
  }

  private static TableDefinition table(String engine) {
    return new TableDefinition(
        new TableName("s", "t"),
        engine,
        "",
        1,
        TableDefinition.Encoding.TEXT,
        List.of(ZONED),
        List.of(),
        List.of(),
        List.of());
  }
}
