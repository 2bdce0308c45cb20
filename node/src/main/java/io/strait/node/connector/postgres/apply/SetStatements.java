package io.strait.node.connector.postgres.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.value.BinaryType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The SQL that changes a set of rows at once. Its parameters are arrays, one for each matching
 * column and then one for each column that is set; its update count is the number of rows found.
 */
final class SetStatements {
  private static final Set<BinaryType> QUICK_TO_SORT =
      Set.of(BinaryType.INT4, BinaryType.INT8, BinaryType.UUID);
  private static final String NTH = "row_number() over () as nth";

  private final TablePlan plan;
  private final String table;

  SetStatements(TablePlan plan) {
    this.plan = plan;
    this.table = plan.table().only();
  }

  /**
   * What varies between two statements for one table.
   *
   * @param set the columns to set
   * @param narrowing without a key: matching columns that no row of the set has NULL in
   */
  record Variant(int rowsIfNoColumn, List<Binding> set, List<Binding> narrowing) {}

  String delete(Variant variant) {
    return "with " + input(variant) + " delete from " + table + " t using u where " + join();
  }

  /** Each value in the text of its type's own output, which a cast does not always give. */
  String select(Variant variant) {
    return "with "
        + input(variant)
        + " select "
        + list(
            plan.columns(),
            column ->
                "case when num_nulls(t."
                    + column.column()
                    + ") = 0 then format('%s', t."
                    + column.column()
                    + ") end")
        + " from "
        + table
        + " t, u where "
        + join()
        + " for update of t";
  }

  /** An identity that is always generated cannot be set, so the row must have its value already. */
  String update(Variant variant) {
    List<String> assignments = new ArrayList<>();
    StringBuilder condition = new StringBuilder(join());
    for (Binding column : variant.set()) {
      String pair = column.column() + " = " + column.typed("u.v" + column.index());
      if (column.target().alwaysIdentity()) {
        condition.append(" and t.").append(pair);
      } else {
        assignments.add(pair);
      }
    }
    return assignments.isEmpty()
        ? "with " + input(variant) + " select count(*) from " + table + " t, u where " + condition
        : "with "
            + input(variant)
            + " update "
            + table
            + " t set "
            + String.join(", ", assignments)
            + " from u where "
            + condition;
  }

  /** An update of one row as a delete and an insert, the only way to give it another identity. */
  String replace(Variant variant) {
    Map<String, String> values = new LinkedHashMap<>();
    plan.table().attributes().stream()
        .filter(attribute -> !attribute.generated())
        .map(attribute -> Quote.name(attribute.name()))
        .forEach(column -> values.put(column, "gone." + column));
    variant
        .set()
        .forEach(column -> values.put(column.column(), column.typed("u.v" + column.index())));
    return "with "
        + input(variant)
        + ", gone as (delete from "
        + table
        + " t using u where "
        + join()
        + " returning t.*) insert into "
        + Quote.table(plan.table().name())
        + " ("
        + String.join(", ", values.keySet())
        + ") overriding system value select "
        + String.join(", ", values.values())
        + " from gone, u";
  }

  /** Defines {@code u}: a row for each change, which {@link #join} pairs with its target row. */
  private String input(Variant variant) {
    List<String> keys =
        plan.match().stream().map(column -> "unnest(?) as k" + column.index()).toList();
    List<String> values =
        variant.set().stream().map(column -> "unnest(?) as v" + column.index()).toList();
    if (plan.key() != null) {
      String rows =
          Stream.concat(keys.stream(), values.stream()).collect(joining(", ", "select ", ""));
      // In the key's order, neighbours find their pages at hand. Text would cost more to sort.
      Binding first = plan.match().get(0);
      return QUICK_TO_SORT.contains(first.sentAs())
          ? "u as (select * from (" + rows + ") sent order by k" + first.index() + ")"
          : "u as (" + rows + ")";
    }
    String count = "generate_series(1, " + variant.rowsIfNoColumn() + ")";
    // Images and new values stay apart, since a select list is too short for a wide table's twice.
    return byImage(keys.isEmpty() ? count : String.join(", ", keys), variant.narrowing())
        + ", u as materialized (select * from paired"
        + (values.isEmpty()
            ? ""
            : " join (select "
                + NTH
                + ", * from (select "
                + String.join(", ", values)
                + ") sent) v using (nth)")
        + ")";
  }

  /**
   * Pairs the nth change of an image with the nth row that has it, in one skip the table. Images
   * are compared as text, since some types have no equality, and under others' it would hold
   * between values that differ.
   */
  private String byImage(String arrays, List<Binding> narrowing) {
    String wanted = list(plan.match(), column -> column.sized("k" + column.index()));
    String present = list(plan.match(), column -> "t." + column.column());
    String narrow =
        narrowing.isEmpty()
            ? ""
            : " where ("
                + list(narrowing, column -> column.typed("t." + column.column()))
                + ") in (select "
                + list(narrowing, column -> column.sized("k" + column.index()))
                + " from wanted)";
    String numbered = "select *, row_number() over (partition by image) as twin from ";
    return "wanted as materialized (select "
        + NTH
        + ", *, row("
        + wanted
        + ")::text collate \"C\" as image from (select "
        + arrays
        + ") sent), present as materialized (select t.tableoid as part, t.ctid as place, row("
        + present
        + ")::text collate \"C\" as image from "
        + table
        + " t"
        + narrow
        + "), paired as materialized (select nth, part, place from ("
        + numbered
        + "wanted) w join ("
        + numbered
        + "present where image in (select image from wanted)) p using (image, twin))";
  }

  private String join() {
    PostgresCatalog.Index key = plan.key();
    if (key == null) {
      return "t.ctid = u.place and t.tableoid = u.part";
    }
    return plan.match().stream()
        .map(
            column ->
                column.typed("t." + column.column())
                    + " "
                    + key.operatorByColumn().get(column.target().name())
                    + " "
                    + column.typed("u.k" + column.index()))
        .collect(joining(" and "));
  }

  static String list(List<Binding> columns, Function<Binding, String> each) {
    return columns.stream().map(each).collect(joining(", "));
  }
}
