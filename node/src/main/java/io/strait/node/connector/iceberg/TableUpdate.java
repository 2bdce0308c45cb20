package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Applies one table's {@link PendingChange} entries to a draft of it. */
final class TableUpdate implements Closeable {
  private final Draft draft;
  private final TableFiles files;
  private final Merge merge;
  private final List<String> remarks = new ArrayList<>();
  private @Nullable Fields fields;

  /** Whether all rows come from the load that is under way, so that none need be looked for. */
  private boolean onlyLoaded;

  TableUpdate(Draft draft, Supplier<String> newFile) {
    this.draft = draft;
    files = new TableFiles(draft, newFile);
    merge = new Merge(files);
  }

  void apply(PendingChange entry) {
    if (entry instanceof PendingChange.Columns columns) {
      reshape(columns);
    } else if (entry instanceof PendingChange.Appended appended) {
      files.add(fields().record(appended.row()));
    } else if (entry instanceof PendingChange.Changed change) {
      onlyLoaded = change.loaded() && (onlyLoaded || isEmpty());
      if (onlyLoaded) {
        files.add(fields().record(requireNonNull(change.after())));
      } else {
        merge.add(change, fields());
      }
    } else {
      merge.clear();
      files.clear();
    }
  }

  void finish() {
    settle();
    Compaction.run(files);
    if (merge.unfilled() > 0) {
      remarks.add(
          "lacked the rows of "
              + Words.count(merge.unfilled(), "update")
              + " whose values the source did not all log, and still lacks them. RELOAD it.");
    }
  }

  /** Each goes on from the table's name. */
  List<String> remarks() {
    return remarks;
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private void reshape(PendingChange.Columns wanted) {
    var columns = new TableColumns(draft.table(), remarks::add);
    if (!wanted.alterations().isEmpty() || !columns.fit(wanted.definition(), isEmpty())) {
      settle();
      for (Alteration alteration : wanted.alterations()) {
        columns.follow(alteration, this::fill);
      }
      columns.conform(wanted.definition(), files.isEmpty());
    }
    Fields next = new Fields(draft.table().schema(), wanted);
    if (fields != null
        && (fields.isKeyed() != next.isKeyed() || !fields.identity().equals(next.identity()))) {
      settle();
    }
    fields = next;
    files.keyBy(next.identity());
  }

  /** Format 2 has no defaults, so the rows that a new column finds are written again. */
  private void fill(Column column, String text) {
    Schema schema = draft.table().schema();
    int at = Fields.placeOf(schema, column.name());
    Object value = Fields.value(text, column.type(), schema.columns().get(at).type());
    files.rewrite(files.parts(), row -> row.set(at, value));
    files.commit();
  }

  private boolean isEmpty() {
    return merge.isEmpty() && files.isEmpty();
  }

  private void settle() {
    merge.finish();
    files.commit();
  }

  private Fields fields() {
    return requireNonNull(fields);
  }
}
