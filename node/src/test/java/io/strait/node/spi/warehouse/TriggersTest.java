package io.strait.node.spi.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.spi.table.Table.Field;
import io.strait.persistence.change.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;

class TriggersTest {
  @Test
  void aWatchKeepsTheTextWhoseDigestEarlierReleasesStored() {
    Field id = new Field(Field.of("id", "int4").column(), "integer", true, false, "");
    TableName orders = new TableName("shop", "orders");
    assertThat(new Triggers.Watch(orders, List.of(id), new TableName("strait", "n0"), true))
        .hasToString(
            "Watch[table=shop.orders, fields=[Field[name=id, type=integer, notNull=true,"
                + " generated=false, defaulted=false]], notes=strait.n0, read=true]");
  }
}
