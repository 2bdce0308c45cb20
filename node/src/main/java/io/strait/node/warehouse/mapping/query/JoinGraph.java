package io.strait.node.warehouse.mapping.query;

import static java.util.Objects.requireNonNull;

import io.strait.config.syntax.SqlLexer;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a {@link Select}, and the conditions under which a row of one matters to a row of
 * another.
 */
final class JoinGraph {
  /** One use of a table; {@code table} is null for a view or a subquery. */
  record Node(Select.Item item, @Nullable Table table, boolean outer) {
    String alias() {
      return item.alias().text();
    }

    Optional<Field> field(String name) {
      return table == null ? Optional.empty() : table.field(name);
    }
  }

  record Column(Node node, Field field) {}

  /**
   * A row of {@code from} has a part in a row of the result only if this holds of it and that row's
   * {@code to}.
   */
  record Edge(Node from, Node to, String condition, List<Column> columns) {}

  private static final Set<String> COMPARING = Phrase.words("= < > ! + - . between and");

  private final SqlDialect sql;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Node> lookups = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();

  JoinGraph(Select select, Sources sources, SqlDialect sql) {
    this.sql = sql;
    select.items().forEach(item -> nodes.add(node(item, sources, item.outer())));
    for (Node node : nodes) {
      // WHERE says nothing of the outer side: a row that fails it there can still keep out a row of
      // NULLs.
      List<Node> constrained = node.outer() ? List.of(node) : inner();
      node.item().on().conjuncts().forEach(each -> link(each, constrained, null));
      node.item().using().forEach(column -> linkUsing(node, column.get(0).bare(), constrained));
    }
    select.where().conjuncts().forEach(each -> link(each, inner(), null));
    Stream.concat(select.outputs().stream(), Stream.of(select.where()))
        .flatMap(phrase -> phrase.subqueries().stream())
        .forEach(subquery -> addLookup(subquery, sources));
  }

  private static Node node(Select.Item item, Sources sources, boolean outer) {
    return new Node(
        item, item.source().isName() ? sources.table(item.source()).orElse(null) : null, outer);
  }

  /** Those of the FROM clause. */
  List<Node> nodes() {
    return nodes;
  }

  private List<Node> inner() {
    return nodes.stream().filter(node -> !node.outer()).toList();
  }

  /** A subquery of one table sees only the rows that pass its WHERE, as an outer join does. */
  private void addLookup(Phrase subquery, Sources sources) {
    int end =
        subquery.top().stream()
            .filter(i -> subquery.is(i, "limit") || subquery.is(i, "fetch"))
            .findFirst()
            .orElse(subquery.size());
    try {
      Select inner = Select.parse(subquery.part(0, end));
      Node node = node(inner.items().get(0), sources, true);
      if (inner.items().size() == 1 && node.table() != null) {
        lookups.add(node);
        inner.where().conjuncts().forEach(each -> link(each, List.of(node), node));
      }
    } catch (Select.Unfit unfit) {
      // No edge leads from its tables, so a change to them counts for every key.
    }
  }

  private void link(Phrase condition, List<Node> constrained, @Nullable Node innermost) {
    List<Column> columns = columns(condition, innermost).orElse(List.of());
    List<Node> both = columns.stream().map(Column::node).distinct().toList();
    if (both.size() == 2) {
      connect(
          both.get(0),
          both.get(1),
          condition.text(),
          columns,
          constrained,
          failsOnNull(condition, innermost));
    }
  }

  private void linkUsing(Node node, String name, List<Node> constrained) {
    Optional<Column> mine = node.field(name).map(field -> new Column(node, field));
    Optional<Column> theirs = first(nodes.subList(0, nodes.indexOf(node)), name);
    if (mine.isPresent() && theirs.isPresent()) {
      String condition = text(mine.get()) + " = " + text(theirs.get());
      connect(
          node,
          theirs.get().node(),
          condition,
          List.of(mine.get(), theirs.get()),
          constrained,
          true);
    }
  }

  /**
   * A condition that NULLs can pass also holds where there is no row of an outer table to go
   * through.
   */
  private void connect(
      Node one,
      Node other,
      String condition,
      List<Column> columns,
      List<Node> constrained,
      boolean strict) {
    for (Edge edge :
        List.of(
            new Edge(one, other, condition, columns), new Edge(other, one, condition, columns))) {
      if (constrained.contains(edge.from()) && (strict || !edge.to().outer())) {
        edges.add(edge);
      }
    }
  }

  private boolean failsOnNull(Phrase condition, @Nullable Node innermost) {
    for (int i = 0; i < condition.size(); i++) {
      boolean nullSafe =
          condition.is(i, "=") && condition.is(i - 1, "<") && condition.is(i + 1, ">");
      if (condition.get(i).isName() && !condition.is(i, COMPARING)) {
        int end = condition.afterName(i);
        if (columns(condition.part(i, end), innermost).orElse(List.of()).isEmpty()) {
          return false;
        }
        i = end - 1;
      } else if (nullSafe
          || (condition.get(i).kind() == SqlLexer.Kind.SYMBOL && !condition.is(i, COMPARING))) {
        return false;
      }
    }
    return true;
  }

  /** The columns that an expression names; empty if it may depend on anything else of the query. */
  Optional<List<Column>> columns(Phrase expression, @Nullable Node innermost) {
    if (!expression.subqueries().isEmpty()) {
      return Optional.empty();
    }
    List<Node> scope = Stream.concat(Stream.ofNullable(innermost), nodes.stream()).toList();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < expression.size(); i++) {
      int end = expression.afterName(i);
      if (!expression.get(i).isName() || expression.is(end, "(") || expression.is(i - 1, "::")) {
        continue;
      }
      String first = expression.get(i).bare();
      List<Node> aliased =
          scope.stream()
              .filter(node -> node.item().alias().get(0).bare().equalsIgnoreCase(first))
              .toList();
      Optional<Column> column =
          end == i + 1
              ? unqualified(first, innermost)
              : end == i + 3 && aliased.size() == 1
                  ? first(aliased, expression.get(i + 2).bare())
                  : Optional.empty();
      if (column.isPresent()) {
        columns.add(column.get());
      } else if (end > i + 1 || !aliased.isEmpty() || first(scope, first).isPresent()) {
        return Optional.empty();
      }
      i = end - 1;
    }
    return Optional.of(columns);
  }

  private Optional<Column> unqualified(String name, @Nullable Node innermost) {
    long owners = nodes.stream().filter(node -> node.field(name).isPresent()).count();
    long merged =
        nodes.stream()
            .flatMap(node -> node.item().using().stream())
            .filter(column -> column.get(0).bare().equalsIgnoreCase(name))
            .count();
    return first(Stream.ofNullable(innermost).toList(), name)
        .or(() -> owners - merged == 1 ? first(nodes, name) : Optional.empty());
  }

  static Optional<Column> first(List<Node> among, String name) {
    return among.stream()
        .flatMap(node -> node.field(name).map(field -> new Column(node, field)).stream())
        .findFirst();
  }

  String text(Column column) {
    return column.node().alias() + "." + sql.quote(column.field().name());
  }

  /** For each table from which edges lead to the root, all the edges of a shortest way. */
  Map<Node, List<Edge>> waysTo(Node root) {
    Map<Node, List<Edge>> ways = new LinkedHashMap<>(Map.of(root, List.of()));
    Deque<Node> reached = new ArrayDeque<>(List.of(root));
    while (!reached.isEmpty()) {
      Node to = reached.remove();
      for (Node from : Stream.concat(nodes.stream(), lookups.stream()).toList()) {
        List<Edge> step =
            edges.stream()
                .filter(edge -> edge.from().equals(from) && edge.to().equals(to))
                .toList();
        if (!step.isEmpty() && !ways.containsKey(from)) {
          ways.put(
              from, Stream.concat(step.stream(), requireNonNull(ways.get(to)).stream()).toList());
          reached.add(from);
        }
      }
    }
    return ways;
  }
}
