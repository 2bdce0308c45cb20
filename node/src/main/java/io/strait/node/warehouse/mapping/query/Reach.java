package io.strait.node.warehouse.mapping.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.config.syntax.SqlLexer;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.warehouse.mapping.query.JoinGraph.Edge;
import io.strait.node.warehouse.mapping.query.JoinGraph.Node;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which of a query's keys a changed row can reach.
 *
 * <p>The key comes from one table, the root. An old or new image of a changed row is joined to the
 * root along the query's own conditions, through the tables as they are now. That misses no key: if
 * a row on the way has changed too, then its own images lead on from there.
 */
public final class Reach {
  /**
   * How the images of a table's rows lead to keys.
   *
   * @param fields what it needs of them
   * @param query gives the keys, from the quoted name of a table of images
   */
  public record Probe(TableName table, Set<Field> fields, UnaryOperator<String> query) {}

  /** Functions whose value depends on one row alone, and keywords that a parenthesis can follow. */
  private static final Set<String> OF_ONE_ROW =
      Phrase.words(
          """
          abs cast ceil char concat concat_ws convert coalesce date date_format date_part date_trunc day decimal
          extract floor ifnull isnull left lower lpad md5 mod month nullif numeric nvl replace right round substr
          substring to_char trim trunc upper varchar year and or not in when then else""");

  private static final Set<String> OPERAND_WORDS =
      Phrase.words("and or not is when then else like zone collate");

  private final String query;
  private final SqlDialect sql;
  private final Select select;
  private final JoinGraph graph;
  private final Map<String, String> keys = new LinkedHashMap<>();
  private final List<JoinGraph.Column> keyColumns = new ArrayList<>();
  private final Node root;
  private final List<Probe> probes = new ArrayList<>();
  private final Set<TableName> untraced = new TreeSet<>();

  /** Either a reach, or else why there is none, to follow "because". */
  public record Outcome(@Nullable Reach reach, String obstacle) {}

  /** {@code key} is in the names of the query's columns. */
  public static Outcome of(String query, List<String> key, Sources sources, SqlDialect sql) {
    try {
      return new Outcome(new Reach(query, key, sources, sql), "");
    } catch (Select.Unfit unfit) {
      return new Outcome(null, String.valueOf(unfit.getMessage()));
    }
  }

  private Reach(String query, List<String> key, Sources sources, SqlDialect sql) {
    this.query = query;
    this.sql = sql;
    Phrase whole = Phrase.of(query, sql);
    select = Select.parse(whole);
    graph = new JoinGraph(select, sources, sql);
    key.forEach(this::addKey);
    if (keys.isEmpty()) {
      throw new Select.Unfit(
          "no column of the key comes from the row of one table that every row of the query has");
    }
    root = keyColumns.get(0).node();
    Map<Node, List<Edge>> ways = graph.waysTo(root);
    ways.forEach((node, way) -> probes.add(probe(node, way)));
    for (Phrase name : Sources.mentions(whole)) {
      if (ways.keySet().stream()
          .noneMatch(node -> node.item().source().get(0).equals(name.get(0)))) {
        sources.behind(name).forEach(table -> untraced.add(table.name()));
      }
    }
  }

  /** Of a key from several tables, the part from the first of them is enough to find its rows. */
  private void addKey(String name) {
    for (int place = 0; place < select.outputs().size(); place++) {
      Phrase output = select.outputs().get(place);
      int last = output.size() - 1;
      if (output.get(last).is("*")) {
        List<Node> starred =
            graph.nodes().stream()
                .filter(
                    node ->
                        last == 0
                            || node.item()
                                .alias()
                                .get(0)
                                .bare()
                                .equalsIgnoreCase(output.get(0).bare()))
                .toList();
        JoinGraph.first(starred, name)
            .ifPresent(column -> addKey(name, graph.text(column), List.of(column)));
      } else if (output.get(last).isName() && output.get(last).bare().equalsIgnoreCase(name)) {
        Phrase value = withoutAlias(output);
        if (isOfOneRow(value) || isGrouped(value, place)) {
          List<JoinGraph.Column> columns = graph.columns(value, null).orElse(List.of());
          addKey(
              name,
              value.isName() && columns.size() == 1
                  ? graph.text(columns.get(0))
                  : "(" + value.text() + ")",
              columns);
        }
      }
    }
  }

  private void addKey(String name, String value, List<JoinGraph.Column> columns) {
    List<Node> tables =
        Stream.concat(keyColumns.stream(), columns.stream())
            .map(JoinGraph.Column::node)
            .distinct()
            .toList();
    if (!columns.isEmpty()
        && tables.size() == 1
        && !tables.get(0).outer()
        && keys.putIfAbsent(name, value) == null) {
      keyColumns.addAll(columns);
    }
  }

  private static Phrase withoutAlias(Phrase output) {
    int last = output.size() - 1;
    if (output.is(last - 1, "as")) {
      return output.part(0, last - 1);
    }
    boolean operand =
        last == 0
            || output.is(last - 1, OPERAND_WORDS)
            || (output.get(last - 1).kind() == SqlLexer.Kind.SYMBOL && !output.is(last - 1, ")"));
    return operand ? output : output.part(0, last);
  }

  private static boolean isOfOneRow(Phrase value) {
    return IntStream.range(1, value.size())
        .noneMatch(
            i -> value.is(i, "(") && value.get(i - 1).isName() && !value.is(i - 1, OF_ONE_ROW));
  }

  private boolean isGrouped(Phrase value, int place) {
    return select.groups().stream()
        .anyMatch(
            group -> group.readsLike(value) || group.text().equals(String.valueOf(place + 1)));
  }

  private Probe probe(Node changed, List<Edge> way) {
    Set<Field> fields = new LinkedHashSet<>();
    Stream.concat(keyColumns.stream(), way.stream().flatMap(edge -> edge.columns().stream()))
        .filter(column -> column.node().equals(changed))
        .forEach(column -> fields.add(column.field()));
    String rest =
        way.stream().map(Edge::to).distinct().map(node -> ", " + table(node)).collect(joining())
            + (way.isEmpty()
                ? ""
                : way.stream()
                    .map(edge -> "(" + edge.condition() + ")")
                    .collect(joining(" and ", " where ", "")));
    String values = String.join(", ", keys.values());
    return new Probe(
        requireNonNull(changed.table()).name(),
        fields,
        images ->
            "select distinct %s from %s %s%s".formatted(values, images, changed.alias(), rest));
  }

  private String table(Node node) {
    return sql.quote(requireNonNull(node.table()).name()) + " " + node.alias();
  }

  /** The columns of the key that probes give, and their expressions over {@link #root}. */
  public Map<String, String> keys() {
    return keys;
  }

  /** The table with its alias. */
  public String root() {
    return table(root);
  }

  public List<Probe> probes() {
    return probes;
  }

  /** The tables of which a change can reach any key. */
  public Set<TableName> untraced() {
    return untraced;
  }

  /** The query, for just the keys in these columns of a table. */
  public String restrictedTo(String table, List<String> columns) {
    String among = sql.among(List.copyOf(keys.values()), table, columns);
    Phrase where = select.where();
    return where.size() == 0
        ? query.substring(0, select.fromEnd())
            + " where "
            + among
            + " "
            + query.substring(select.fromEnd())
        : query.substring(0, where.get(0).start())
            + " "
            + among
            + " and ("
            + where.text()
            + ") "
            + query.substring(where.end());
  }
}
