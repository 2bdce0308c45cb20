package io.strait.persistence.format;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Entry.Operation;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** Tables and entries for tests. */
public final class Samples {
  public static final TableDefinition ORDERS =
      new TableDefinition(
          new TableName("shop", "orders_2030"),
          "postgresql",
          "17/5",
          4_000_000_000L,
          TableDefinition.Encoding.BINARY,
          List.of(
              new Column("id", DataType.of(DataType.Kind.INT64), 20, -1, "bigint", true, false),
              new Column(
                  "n\u00f6te",
                  new DataType(DataType.Kind.TEXT, 40, DataType.UNSIZED),
                  1043,
                  44,
                  "character varying",
                  false,
                  true)),
          List.of(new TableName("shop", "orders")),
          List.of("total"),
          List.of("id"));

  public static final TableDefinition LOG =
      new TableDefinition(
          new TableName("a.b", "\"log\""),
          "postgresql",
          "17/5",
          7,
          TableDefinition.Encoding.TEXT,
          List.of(),
          List.of(),
          List.of(),
          List.of());

  public static Row row(byte[]... values) {
    RowBuilder row = new RowBuilder(0);
    for (byte[] value : values) {
      if (value == null) {
        row.mark(Row.NULL);
      } else {
        row.value(value, 0, value.length);
      }
    }
    return row.build();
  }

  public static Entry randomEntry(Random random, int largestValue) {
    TableDefinition table = random.nextBoolean() ? ORDERS : LOG;
    Supplier<Row> image =
        () -> {
          byte[] value = new byte[random.nextInt(largestValue)];
          random.nextBytes(value);
          return row(value, null);
        };
    return switch (random.nextInt(10)) {
      case 0 -> new Entry.Truncate(List.of(LOG, ORDERS), ORDERS.ancestors());
      case 1 -> new Entry.SchemaChange(table, "joined", Map.of("reason", "rows"));
      case 2 -> new Entry.Barrier("mark " + random.nextInt());
      case 3 -> new Entry.RowChange(table, Operation.DELETE, image.get(), null);
      case 4 ->
          new Entry.RowChange(
              table, Operation.UPDATE, image.get(), image.get(), Map.of("who", "\ud83d\ude00"));
      case 5 -> new Entry.RowChange(table, Operation.UPDATE, null, image.get());
      case 6 ->
          new Entry.Sequences(
              List.of(
                  new SequenceValue(
                      table.name(),
                      Collections.nCopies(
                          random.nextInt(3), new SequenceValue.Use(LOG.name(), "nº")),
                      random.nextLong(),
                      random.nextBoolean(),
                      random.nextLong())));
      default -> new Entry.RowChange(table, Operation.INSERT, null, image.get());
    };
  }

  private Samples() {}
}
