package io.strait.node.connector.mysql.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.BoundColumn;
import io.strait.node.connector.jdbc.apply.BoundSql;
import io.strait.node.connector.jdbc.apply.RowDigests;
import java.util.List;

/** InnoDB shows no address for a row. */
final class MySqlDigests extends RowDigests {
  private final MySqlStatements statements;

  MySqlDigests(String table, MySqlStatements statements) {
    super(table);
    this.statements = statements;
  }

  /** Texts are digested one by one: together they could be too long, and mix character sets. */
  @Override
  public String of(List<BoundColumn> match) {
    return match.stream()
        .map(
            slot ->
                switch (slot.storage().type().kind()) {
                  case CHAR, TEXT, BYTES, JSON, OTHER -> "sha2(" + slot.selected() + ", 256)";
                  default -> slot.selected();
                })
        .map(value -> ", ifnull(cast(" + value + " as char), '')")
        .collect(joining("", "sha2(concat_ws(',', ''", "), 256)"));
  }

  @Override
  public int mostValues() {
    return 20_000;
  }

  @Override
  protected BoundSql limited(String verb, BoundSql rest, int rows) {
    return new BoundSql(verb + " ").add(rest).add(" limit " + rows);
  }

  @Override
  protected BoundSql joinedUpdate(Scan scan, List<BoundColumn> set, List<BoundSql> rows) {
    BoundSql list = new BoundSql("");
    rows.forEach(
        row ->
            list.add((list.values().isEmpty() ? "" : ",") + statements.rowStart())
                .add(row)
                .add(")"));
    return new BoundSql("update " + table + " straight_join ")
        .add(statements.derived(list, set.size() + 1))
        .add(" on " + MySqlStatements.sent(set.size()) + " = " + scan.address())
        .add(" set " + MySqlStatements.fromSent(set) + " where ")
        .add(scan.narrowing());
  }

  @Override
  protected int execute(BoundSql command) {
    return statements.execute(command);
  }
}
