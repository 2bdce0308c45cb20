package io.strait.node.spi.apply;

import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What takes rows, for a replicat and for its loads alike. */
public interface RowTarget {
  /** A row that a query found, in text form. */
  record Found(List<Column> columns, Row row) {}

  /** Empty for a target that has no tables of its own, and takes whatever columns it is given. */
  Optional<Table> describe(TableName table);

  /**
   * Compiles the statements for one source table, or refuses a table that cannot take it exactly.
   *
   * @param earlier the source table as this target last knew it
   */
  TableWriter open(TableDefinition source, TableName table, @Nullable TableDefinition earlier);

  /** How a target comes by the changes that a source's foreign keys make with no log. */
  enum Cascading {
    /** It cannot search its rows. */
    NONE,
    /** See {@link TableWriter#cascading}. */
    BY_OWN_KEYS,
    /** See {@link #repeater}. */
    REPEATED
  }

  default Cascading cascading() {
    return Cascading.NONE;
  }

  /**
   * Compiles what makes these changes, once the change of a parent's row that set them off is
   * written.
   */
  default Consumer<Entry.RowChange> repeater(TableDefinition parent, List<Cascade> setOff) {
    throw new IllegalStateException("this target repeats no cascades");
  }

  /** A target that keeps every change, and not their effect, is written through this alone. */
  default Optional<ChangeLog> records() {
    return Optional.empty();
  }

  /** Whether a truncate only adds a record, and so destroys nothing. */
  default boolean onlyAppends() {
    return records().filter(log -> log.keeps() != ChangeLog.Keeps.CURRENT_ROWS).isPresent();
  }

  /**
   * Runs a user's statement in the open transaction, and returns its first row. A failure is a
   * {@link Rejection} that leaves the transaction as it was.
   */
  Optional<Found> lookup(String statement, List<@Nullable String> values);

  /**
   * Prepares the call of a procedure or a function, which then runs as a {@link #lookup} does. Its
   * row has the OUT parameters.
   *
   * @param parameters the names of those that get values, in lower case
   */
  default Function<List<@Nullable String>, Optional<Found>> routine(
      String name, List<String> parameters) {
    return values ->
        lookup(
            "call " + name + "(" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")",
            values);
  }

  void truncate(List<TableName> tables);

  /** Empties the tables so that readers see their rows until the commit, and are never held up. */
  default void deleteAll(List<TableName> tables) {
    if (!tables.isEmpty()) {
      truncate(tables);
    }
  }

  /** A target with no tables of its own has nothing to alter. */
  default SchemaEditor schema() {
    return SchemaEditor.NONE;
  }

  /** Marks the place to which {@link #undo} goes back, in place of an earlier mark. */
  void mark();

  void undo();

  /** Drops all that was written since the last commit. */
  void rollback();
}
