package io.strait.node.spi.value;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.List;

/** Gives a table's rows in the text forms of {@link DataType.Kind}, however they were captured. */
public final class TextForm {
  private final TableDefinition definition;
  private final List<BinaryType> binaryTypes;

  public TextForm(TableDefinition table) {
    definition = table.with(TableDefinition.Encoding.TEXT);
    binaryTypes =
        table.encoding() == TableDefinition.Encoding.TEXT
            ? List.of()
            : table.columns().stream().map(c -> BinaryType.of(c.typeId()).orElseThrow()).toList();
  }

  public TableDefinition definition() {
    return definition;
  }

  public Row convert(Row row) {
    return binaryTypes.isEmpty() ? row : BinaryText.convert(row, binaryTypes);
  }

  public Entry.RowChange convert(Entry.RowChange change) {
    Row before = change.before();
    Row after = change.after();
    return new Entry.RowChange(
        definition,
        change.operation(),
        before == null ? null : convert(before),
        after == null ? null : convert(after),
        change.tokens());
  }
}
