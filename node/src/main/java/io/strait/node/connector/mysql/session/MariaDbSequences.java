package io.strait.node.connector.mysql.session;

import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** MariaDB's sequences. A server writes down only how far it has cached their numbers. */
public final class MariaDbSequences {
  private static final String SEQUENCES =
      "select table_schema, table_name from information_schema.tables where table_schema = ? and table_type = 'SEQUENCE'";
  private static final String DEFAULTS =
      """
      select table_name, column_name, column_default from information_schema.columns
      where table_schema = ? and column_default like '%nextval(%' and column_default not like '''%'""";
  private static final Pattern NEXT_VALUE =
      Pattern.compile("nextval\\(`((?:[^`]|``)++)`\\.`((?:[^`]|``)++)`\\)");

  /** No such table or database, no right to it, it is no sequence, and it is locked. */
  private static final Set<Integer> OUT_OF_REACH =
      Set.of(1146, 1049, 1142, 1044, 1054, 4089, 4091, 1205);

  public static List<TableName> in(Connection open, String schema) throws SQLException {
    return Sql.list(open, SEQUENCES, row -> CutoverDatabase.nameAt(row, 1), schema);
  }

  /** A schema's sequences, and any other that one of its columns draws from. */
  public static Map<TableName, List<Counter.Use>> usedBy(Connection open, String schema)
      throws SQLException {
    Map<TableName, List<Counter.Use>> sequences = new TreeMap<>();
    in(open, schema).forEach(name -> sequences.put(name, new ArrayList<>()));
    Sql.list(open, DEFAULTS, row -> drawnBy(schema, row), schema).stream()
        .flatMap(List::stream)
        .forEach(
            use ->
                sequences
                    .computeIfAbsent(use.getKey(), any -> new ArrayList<>())
                    .add(use.getValue()));
    return sequences;
  }

  /** Empty if the sequence that the query names cannot be used just now. */
  public static <T> Optional<T> ask(Connection open, String query, Sql.RowMapper<T> mapper)
      throws SQLException {
    try {
      return Sql.first(open, query, mapper);
    } catch (SQLException e) {
      if (!OUT_OF_REACH.contains(e.getErrorCode())) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static List<Map.Entry<TableName, Counter.Use>> drawnBy(String schema, ResultSet row)
      throws SQLException {
    String expression = row.getString(3);
    Counter.Use use =
        new Counter.Use(
            new TableName(schema, row.getString(1)),
            row.getString(2),
            NEXT_VALUE.matcher(expression).matches());
    return NEXT_VALUE
        .matcher(expression)
        .results()
        .map(
            name ->
                Map.entry(
                    new TableName(
                        name.group(1).replace("``", "`"), name.group(2).replace("``", "`")),
                    use))
        .toList();
  }

  private MariaDbSequences() {}
}
