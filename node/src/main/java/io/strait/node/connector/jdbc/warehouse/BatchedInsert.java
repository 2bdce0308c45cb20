package io.strait.node.connector.jdbc.warehouse;

import io.strait.node.connector.jdbc.types.Binder;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.warehouse.TextRows;
import io.strait.node.spi.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Inserts another database's rows in batches of a bounded size. No value is rounded or cut. */
final class BatchedInsert {
  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_CHARACTERS = 1 << 20;

  private final Warehouse target;
  private final String statement;
  private final List<Field> fields;
  private final List<Storage> storages;
  private final List<Function<String, Object>> conversions;
  private final List<List<@Nullable String>> batch = new ArrayList<>();
  private long characters;
  private long inserted;

  BatchedInsert(
      Warehouse target, String table, List<Field> fields, List<Storage> storages, TextRows rows) {
    this.target = target;
    this.fields = fields;
    this.storages = storages;
    String marks = storages.stream().map(Storage::written).collect(Collectors.joining(", "));
    statement = target.sqlDialect().insert(table, Field.names(fields), "values (" + marks + ")");
    conversions =
        IntStream.range(0, fields.size())
            .mapToObj(i -> storages.get(i).from(rows.column(i)))
            .toList();
  }

  void add(List<@Nullable String> row) {
    batch.add(row);
    for (String value : row) {
      characters += value == null ? 0 : value.length();
    }
    if (batch.size() == BATCH_ROWS || characters > BATCH_CHARACTERS) {
      finish();
    }
  }

  /** Returns how many rows there have been. */
  long finish() {
    if (!batch.isEmpty()) {
      target.call(
          open -> {
            try (Binder binder = new Binder(open, statement)) {
              for (List<@Nullable String> row : batch) {
                for (int i = 0; i < fields.size(); i++) {
                  binder.bind(i + 1, storages.get(i), convert(i, row.get(i)));
                }
                binder.statement().addBatch();
              }
              return binder.statement().executeBatch();
            }
          });
    }
    inserted += batch.size();
    batch.clear();
    characters = 0;
    return inserted;
  }

  private @Nullable Object convert(int column, @Nullable String text) {
    try {
      return text == null ? null : conversions.get(column).apply(text);
    } catch (Misfit misfit) {
      throw target.refusal(fields.get(column), misfit);
    }
  }
}
