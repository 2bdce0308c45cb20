package io.strait.node.connector.oracle;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.jdbc.JdbcCutover;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.Counter;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Oracle, where an identity column has a sequence that only its table can alter. */
public final class OracleCutover extends JdbcCutover {
  private static final int RESOURCE_BUSY = 54;

  public static final String SEQUENCES =
      """
      select s.sequence_owner, s.sequence_name, s.last_number, s.increment_by, s.min_value, s.max_value,
        case s.cycle_flag when 'Y' then 1 else 0 end, i.table_name, i.column_name
      from all_sequences s left join all_tab_identity_cols i
        on i.owner = s.sequence_owner and i.sequence_name = s.sequence_name
      where i.table_name is not null or s.sequence_name not like 'ISEQ$$%' order by 1, 2""";

  /** A default is a LONG, which no condition can look into. */
  public static final String DEFAULTS =
      """
      select table_name, column_name, data_default from all_tab_columns
      where owner = ? and default_length > 0 and identity_column = 'NO'""";

  public static final String GENERATION =
      """
      select i.generation_type || case c.default_on_null when 'YES' then ' ON NULL' end
      from all_tab_identity_cols i join all_tab_columns c
        on c.owner = i.owner and c.table_name = i.table_name and c.column_name = i.column_name
      where i.owner = ? and i.table_name = ?""";

  private static final Pattern NEXT_VALUE =
      Pattern.compile("\"([^\"]+)\"\\.\"([^\"]+)\"\\.\"NEXTVAL\"");

  public OracleCutover(Access access, Dialect.Kind kind) {
    super(access, kind);
  }

  @Override
  public Probe probe(TableName table) {
    return new Probe("lock table " + quote(table) + " in share mode nowait", RESOURCE_BUSY);
  }

  @Override
  public List<Counter> counters(Set<TableName> tables) {
    Map<TableName, List<Counter.Use>> uses = new HashMap<>();
    for (String schema : schemasOf(tables)) {
      call(open ->
              Sql.list(
                  open,
                  DEFAULTS,
                  row -> List.of(row.getString(1), row.getString(2), row.getString(3).strip()),
                  schema))
          .forEach(
              column -> {
                Matcher drawn = NEXT_VALUE.matcher(column.get(2));
                while (drawn.find()) {
                  uses.computeIfAbsent(
                          new TableName(drawn.group(1), drawn.group(2)), any -> new ArrayList<>())
                      .add(
                          new Counter.Use(
                              new TableName(schema, column.get(0)),
                              column.get(1),
                              drawn.group().equals(column.get(2))));
                }
              });
    }
    return call(open -> Sql.list(open, SEQUENCES, row -> counter(row, uses))).stream()
        .filter(
            each ->
                concerns(
                    tables,
                    requireNonNullElse(each.sequence(), new TableName("", "")),
                    each.uses()))
        .toList();
  }

  /** The catalog does not say whether it has been drawn from, so it is never set back. */
  private static Counter counter(ResultSet row, Map<TableName, List<Counter.Use>> uses)
      throws SQLException {
    TableName name = nameAt(row, 1);
    String table = row.getString(8);
    return new Counter(
        table == null ? name : null,
        Counter.number(row, 3),
        true,
        Counter.Range.at(row, 4),
        table == null
            ? uses.getOrDefault(name, List.of())
            : List.of(
                new Counter.Use(new TableName(name.schema(), table), row.getString(9), true)));
  }

  @Override
  public void restart(Counter counter, BigInteger next) {
    TableName sequence = counter.sequence();
    if (sequence != null) {
      execute("alter sequence " + quote(sequence) + " restart start with " + next);
      return;
    }
    Counter.Use column = counter.uses().get(0);
    TableName table = column.table();
    alter(
        table,
        "modify (%s generated %s as identity (%s))"
            .formatted(
                quote(column.column()),
                call(open -> Sql.text(open, GENERATION, table.schema(), table.name())),
                counter.range().startingWith(next)));
  }

  @Override
  public void attach(TableName sequence, Counter.Use column) {
    alter(
        column.table(),
        "modify (" + quote(column.column()) + " default " + quote(sequence) + ".nextval)");
  }
}
