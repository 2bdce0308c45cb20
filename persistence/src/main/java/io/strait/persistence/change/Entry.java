package io.strait.persistence.change;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a trail holds: transactions, each a Begin, what happened in it, and a Commit. */
public sealed interface Entry {
  /**
   * Opens a transaction.
   *
   * @param csn its commit number, which grows in commit order
   * @param origin the tag of the replicator that made it on the source; empty for none
   */
  record Begin(long csn, long commitMicros, long transactionId, String origin) implements Entry {}

  record Commit() implements Entry {}

  /**
   * An insert has only an after image and a delete only a before image. An update has a before
   * image unless its identifying columns kept their values, which the after image then holds.
   */
  record RowChange(
      TableDefinition table,
      Operation operation,
      @Nullable Row before,
      @Nullable Row after,
      Map<String, String> tokens)
      implements Entry {

    public RowChange(
        TableDefinition table, Operation operation, @Nullable Row before, @Nullable Row after) {
      this(table, operation, before, after, Map.of());
    }

    /** The image that says which row this is. */
    public Row identity() {
      return before != null ? before : requireNonNull(after);
    }

    /** The row after an insert or an update. */
    public Row result() {
      return requireNonNull(after);
    }

    public int size() {
      return (before == null ? 0 : before.size()) + (after == null ? 0 : after.size());
    }
  }

  enum Operation {
    INSERT,
    UPDATE,
    DELETE
  }

  /**
   * Tables emptied by one statement.
   *
   * @param wholeAncestors partitioned tables all of whose partitions are among them
   */
  record Truncate(List<TableDefinition> tables, List<TableName> wholeAncestors) implements Entry {}

  /**
   * What one statement did to one table, at its place among the transaction's rows. A partitioned
   * table has its own, before those of its partitions.
   *
   * @param before the table as it was; for a new one, the same as {@code table}
   * @param table the table afterwards; for a dropped one, as it was
   */
  record Ddl(TableDefinition before, TableDefinition table, List<Alteration> alterations)
      implements Entry {
    public boolean has(Class<? extends Alteration> kind) {
      return alterations.stream().anyMatch(kind::isInstance);
    }
  }

  /** A change to whether a table is captured. */
  record SchemaChange(TableDefinition table, String action, Map<String, String> attributes)
      implements Entry {
    /** The table is captured from here on; its earlier rows are not in the trail. */
    public static final String JOINED = "joined";
  }

  /** A mark sent through the source's own log, behind all that was committed before it. */
  record Barrier(String label) implements Entry {}

  /** Sequences, as they stood at some moment after this transaction had committed. */
  record Sequences(List<SequenceValue> values) implements Entry {}
}
