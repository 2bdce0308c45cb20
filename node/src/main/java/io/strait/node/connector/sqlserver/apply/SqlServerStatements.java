package io.strait.node.connector.sqlserver.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.BoundColumn;
import io.strait.node.connector.jdbc.apply.BoundSql;
import io.strait.node.connector.jdbc.apply.RowAddresses;
import io.strait.node.connector.jdbc.apply.RowDigests;
import io.strait.node.connector.jdbc.apply.RowStatements;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Batches for SQL Server, which guards its identity columns and pads when it compares. */
public class SqlServerStatements extends RowStatements {
  public SqlServerStatements(TargetSession writing, TargetTable table) {
    super(writing, table);
  }

  /** Only one table at a time can have IDENTITY_INSERT on, and no rollback switches it off. */
  @Override
  public void insert(List<BoundColumn> columns, List<@Nullable Object[]> rows) {
    if (columns.stream().noneMatch(slot -> slot.column().identity())) {
      super.insert(columns, rows);
      return;
    }
    writing.execute("set identity_insert " + table + " on");
    try {
      super.insert(columns, rows);
    } finally {
      writing.execute("set identity_insert " + table + " off");
    }
  }

  @Override
  protected BoundSql matching(List<BoundColumn> key, @Nullable Object[] values) {
    BoundSql condition = super.matching(key, values);
    for (int i = 0; i < key.size(); i++) {
      BoundColumn slot = key.get(i);
      if (SqlServerTypes.pads(slot.column().type())) {
        condition.add(
            " and datalength("
                + slot.quoted()
                + ") = datalength("
                + slot.storage().comparand()
                + ")",
            slot.storage(),
            values[i]);
      }
    }
    return condition;
  }

  @Override
  protected BoundSql locking(String columns, BoundSql condition) {
    return new BoundSql("select " + columns + " from " + table + " with (updlock, rowlock) where ")
        .add(condition);
  }

  @Override
  public RowAddresses addresses() {
    return new Digests();
  }

  /** A row's physical place is not documented, and moves. */
  private final class Digests extends RowDigests {
    Digests() {
      super(SqlServerStatements.this.table);
    }

    /** Only style 3 gives all the digits of a floating number. */
    @Override
    public String of(List<BoundColumn> match) {
      return IntStream.range(0, match.size())
          .mapToObj(
              i ->
                  switch (match.get(i).storage().type().kind()) {
                        case FLOAT32, FLOAT64 ->
                            ", convert(varchar(30), " + match.get(i).quoted() + ", 3)";
                        default -> ", " + match.get(i).selected();
                      }
                      + " as c"
                      + i)
          .collect(
              joining(
                  "",
                  "convert(nvarchar(64), hashbytes('SHA2_256', (select 0 as c",
                  " for json path, include_null_values)), 2)"));
    }

    /**
     * A statement has at most 2,100 parameters: half for its condition, and half for its values.
     */
    @Override
    public int mostValues() {
      return 1000;
    }

    @Override
    protected BoundSql limited(String verb, BoundSql rest, int rows) {
      return new BoundSql(verb + " top (" + rows + ") ").add(rest);
    }

    @Override
    protected BoundSql joinedUpdate(Scan scan, List<BoundColumn> set, List<BoundSql> rows) {
      String assignments =
          IntStream.range(0, set.size())
              .mapToObj(i -> set.get(i).quoted() + " = strait_" + i)
              .collect(joining(", "));
      BoundSql update =
          new BoundSql(
              "update " + table + " set " + assignments + " from " + table + " join (values ");
      rows.forEach(row -> update.add(update.values().isEmpty() ? "(" : ", (").add(row).add(")"));
      return update
          .add(
              IntStream.rangeClosed(0, set.size())
                  .mapToObj(i -> "strait_" + i)
                  .collect(joining(", ", ") strait_sent (", ")")))
          .add(" on strait_" + set.size() + " = " + scan.address() + " where ")
          .add(scan.narrowing());
    }

    @Override
    protected int execute(BoundSql command) {
      return writing.execute(command);
    }
  }
}
