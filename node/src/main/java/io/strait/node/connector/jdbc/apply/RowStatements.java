package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.support.fault.Code;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes values that have been checked into one table: here as batches of one statement for each
 * row. Counts are of the rows that were met, changed or not.
 */
public abstract class RowStatements {
  /** What to set, in the row that has this key. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Change(@Nullable Object[] values, @Nullable Object[] key) {}

  private static final int BATCH_ROWS = 5000;

  protected final TargetSession writing;

  /** The table's quoted name. */
  protected final String table;

  protected RowStatements(TargetSession writing, TargetTable table) {
    this.writing = writing;
    this.table = writing.vendor().quote(table.name());
  }

  /** How rows are told apart where there is no key. */
  public abstract RowAddresses addresses();

  public void insert(List<BoundColumn> columns, List<@Nullable Object[]> rows) {
    String start = insertInto(columns) + "(";
    int inserted = inBatches(rows, row -> new BoundSql(start).addValues(columns, row).add(")"));
    if (inserted != rows.size()) {
      throw new Rejection(Code.TARGET_REJECTED_ROW, "the target dropped the row");
    }
  }

  public int update(List<BoundColumn> set, List<BoundColumn> key, List<Change> changes) {
    return inBatches(
        changes,
        change ->
            new BoundSql("update " + table + " set ")
                .addAssignments(set, change.values())
                .add(" where ")
                .add(matching(key, change.key())));
  }

  public int delete(List<BoundColumn> key, List<@Nullable Object[]> keys) {
    return inBatches(
        keys, row -> new BoundSql("delete from " + table + " where ").add(matching(key, row)));
  }

  /** The same statements, with foreign keys at work. Only if the dialect switches them. */
  public RowStatements cascading() {
    return this;
  }

  /** A query that locks the rows which it finds. */
  protected BoundSql locking(String columns, BoundSql condition) {
    return new BoundSql("select " + columns + " from " + table + " where ")
        .add(condition)
        .add(" for update");
  }

  protected String insertInto(List<BoundColumn> columns) {
    return "insert into "
        + table
        + " ("
        + BoundColumn.list(columns, BoundColumn::quoted)
        + ") values ";
  }

  protected BoundSql matching(List<BoundColumn> key, @Nullable Object[] values) {
    BoundSql condition = new BoundSql("");
    for (int i = 0; i < key.size(); i++) {
      BoundColumn slot = key.get(i);
      condition.add(
          (i == 0 ? "" : " and ") + slot.quoted() + " = " + slot.storage().comparand(),
          slot.storage(),
          values[i]);
    }
    return condition;
  }

  protected int execute(List<BoundSql> alike) {
    return writing.executeAll(alike);
  }

  private <T> int inBatches(List<T> rows, Function<T, BoundSql> command) {
    int met = 0;
    for (int from = 0; from < rows.size(); from += BATCH_ROWS) {
      met +=
          execute(
              rows.subList(from, Math.min(rows.size(), from + BATCH_ROWS)).stream()
                  .map(command)
                  .toList());
    }
    return met;
  }
}
