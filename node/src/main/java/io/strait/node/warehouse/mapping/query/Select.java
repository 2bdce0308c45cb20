package io.strait.node.warehouse.mapping.query;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A query that is one SELECT over joins, with or without GROUP BY. Each of its rows then comes from
 * the joined rows of one key alone.
 *
 * @param where empty if it has none
 * @param fromEnd the place in the text after its FROM clause
 */
record Select(
    List<Phrase> outputs, List<Item> items, Phrase where, List<Phrase> groups, int fromEnd) {
  /** The query is of another kind. The message completes "because". */
  static final class Unfit extends RuntimeException {
    Unfit(String reason) {
      super(reason, null, false, false);
    }
  }

  /**
   * One table, view or subquery of the FROM clause.
   *
   * @param outer whether a row of the result can have NULLs in its place
   * @param using the columns of USING
   */
  record Item(Phrase source, Phrase alias, boolean outer, Phrase on, List<Phrase> using) {}

  private static final Set<String> ACROSS_ROWS = Phrase.words("over rownum rollup cube grouping");
  private static final Set<String> OTHER_CLAUSES =
      Phrase.words(
          "with union intersect except minus limit offset fetch top connect qualify for pivot unpivot tablesample natural full apply lateral only");
  private static final Set<String> CLAUSES = Phrase.words("where group having order");
  private static final Set<String> JOIN_WORDS =
      Phrase.words("join inner left right outer cross straight_join ,");
  private static final Set<String> CONDITIONS = Phrase.words("on using");

  static Select parse(Phrase query) {
    for (int i = 0; i < query.size(); i++) {
      if (query.is(i, ACROSS_ROWS)) {
        throw has(query, i);
      } else if (query.is(i, "+") && query.is(i - 1, "(") && query.is(i + 1, ")")) {
        throw new Unfit("the query has an outer join with (+)");
      }
    }
    for (int i : query.top()) {
      if (query.is(i, OTHER_CLAUSES)) {
        throw has(query, i);
      }
    }
    return clauses(query);
  }

  private static Unfit has(Phrase query, int index) {
    return new Unfit("the query has " + query.get(index).text().toUpperCase(Locale.ROOT));
  }

  private static Select clauses(Phrase query) {
    List<Integer> starts =
        query.top().stream().filter(i -> query.isFrom(i) || query.is(i, CLAUSES)).toList();
    if (!query.is(0, "select") || starts.isEmpty() || !query.isFrom(starts.get(0))) {
      throw new Unfit("the query is no plain SELECT ... FROM");
    } else if (query.is(1, "distinct") && query.is(2, "on")) {
      throw new Unfit("the query has DISTINCT ON");
    }
    Map<String, Phrase> clauses = new HashMap<>();
    for (int n = 0; n < starts.size(); n++) {
      int start = starts.get(n);
      clauses.put(
          query.lower(start),
          query.part(start + 1, n + 1 < starts.size() ? starts.get(n + 1) : query.size()));
    }
    Phrase from = requireNonNull(clauses.get("from"));
    Phrase groups = clauses.get("group");
    return new Select(
        query
            .part(query.is(1, "distinct") || query.is(1, "all") ? 2 : 1, starts.get(0))
            .commaSeparated(),
        items(from),
        clauses.getOrDefault("where", query.part(0, 0)),
        groups == null ? List.of() : groups.from(1).commaSeparated(),
        from.end());
  }

  private static List<Item> items(Phrase from) {
    List<Item> items = new ArrayList<>();
    Set<String> join = new HashSet<>();
    int start = 0;
    for (int i : from.top()) {
      boolean function = (from.is(i, "left") || from.is(i, "right")) && from.is(i + 1, "(");
      if (from.is(i, JOIN_WORDS) && !function) {
        if (i > start) {
          add(items, from.part(start, i), join);
          join.clear();
        }
        join.add(from.lower(i));
        start = i + 1;
      }
    }
    add(items, from.from(start), join);
    return items;
  }

  private static void add(List<Item> items, Phrase text, Set<String> join) {
    List<Integer> conditions = text.top().stream().filter(i -> text.is(i, CONDITIONS)).toList();
    Phrase table = conditions.isEmpty() ? text : text.part(0, conditions.get(0));
    Phrase condition = text.from(Math.min(table.size() + 1, text.size()));
    int end = table.is(0, "(") ? table.after(0) : table.afterName(0);
    Phrase alias =
        end == table.size() ? table.from(end - 1) : table.from(table.is(end, "as") ? end + 1 : end);
    boolean unconditional =
        conditions.isEmpty() && (join.contains("left") || join.contains("right"));
    if (conditions.size() > 1
        || unconditional
        || alias.size() != 1
        || !alias.isName()
        || (table.is(0, "(") && table.subqueries().isEmpty())) {
      throw new Unfit("the query's FROM has more than tables, subqueries and joins");
    }
    boolean using = text.is(table.size(), "using");
    Phrase none = text.part(0, 0);
    Item item =
        new Item(
            table.part(0, end),
            alias,
            join.contains("left"),
            using ? none : condition,
            using ? condition.part(1, condition.size() - 1).commaSeparated() : List.of());
    if (!join.contains("right")) {
      items.add(item);
    } else if (items.size() == 1) {
      Item first = items.set(0, new Item(item.source(), item.alias(), false, none, List.of()));
      items.add(new Item(first.source(), first.alias(), true, item.on(), item.using()));
    } else {
      throw new Unfit("the query has a RIGHT JOIN after another join");
    }
  }
}
