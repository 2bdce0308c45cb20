package io.strait.node.replication.load;

import io.strait.node.replication.apply.RowLoader;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.FilterScope;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.value.TextForm;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Deletes a filtered copy's rows before its reload: those that pass the filters, and no others. */
record FilteredRows(LoadTarget session, Supplier<SourceView> targetReader, Runnable checkWanted) {
  void delete(List<ReloadPlan.Copy> copies) {
    Set<TableName> done = new HashSet<>();
    for (ReloadPlan.Copy copy : copies) {
      if (copy.standing() instanceof Ownership.FilteredCopy filtered
          && done.add(copy.to().target())) {
        delete(copy.to().target(), filtered.scope());
      }
    }
  }

  // Nothing writes a stale table, so another session sees the rows that this one has.
  private void delete(TableName table, FilterScope scope) {
    Selection stored =
        new Selection(List.of(Selection.exactly(session.names().stored(table))), List.of());
    try (SourceView database = targetReader.get();
        Snapshot view = database.view(stored);
        Snapshot.Reader reader = view.openReader()) {
      for (Snapshot.Table part : view.tables()) {
        TextForm text = new TextForm(part.definition());
        Predicate<Row> passes = scope.rowsOf(text.definition());
        List<String> key = text.definition().key();
        TableWriter writer =
            session.open(
                text.definition()
                    .foundBy(
                        column ->
                            key.isEmpty() ? !column.generated() : key.contains(column.name())),
                table,
                null);
        reader.read(
            part,
            "",
            chunk -> {
              checkWanted.run();
              List<Row> rows = chunk.stream().map(text::convert).filter(passes).toList();
              if (!rows.isEmpty()) {
                writer.delete(rows);
              }
            });
      }
    } catch (Rejection rejection) {
      throw RowLoader.refused(table, rejection);
    }
  }
}
