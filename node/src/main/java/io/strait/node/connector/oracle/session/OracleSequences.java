package io.strait.node.connector.oracle.session;

import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.cutover.Counter;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A database's sequences. That of an identity column can be altered only through its table. */
public final class OracleSequences {
  /** The counter of an identity column has no name of its own. */
  public record Sequence(TableName name, Counter counter) {}

  private static final String SEQUENCES =
      """
      select s.sequence_owner, s.sequence_name, s.last_number, s.increment_by, s.min_value, s.max_value,
        case s.cycle_flag when 'Y' then 1 else 0 end, i.table_name, i.column_name
      from all_sequences s left join all_tab_identity_cols i
        on i.owner = s.sequence_owner and i.sequence_name = s.sequence_name
      where (i.table_name is not null or s.sequence_name not like 'ISEQ$$%') and s.session_flag = 'N'
        and s.sequence_owner in (select username from all_users where oracle_maintained = 'N') order by 1, 2""";

  /** A default is a LONG, which no condition can look into. */
  private static final String DEFAULTS =
      """
      select table_name, column_name, data_default from all_tab_columns
      where owner = ? and default_length > 0 and identity_column = 'NO'""";

  private static final String GENERATION =
      """
      select i.generation_type || case c.default_on_null when 'YES' then ' ON NULL' end
      from all_tab_identity_cols i join all_tab_columns c
        on c.owner = i.owner and c.table_name = i.table_name and c.column_name = i.column_name
      where i.owner = ? and i.table_name = ?""";

  private static final Pattern NEXT_VALUE =
      Pattern.compile("\"([^\"]+)\"\\.\"([^\"]+)\"\\.\"NEXTVAL\"");

  /** All of them, with the columns of these schemas that draw from each. */
  public static List<Sequence> in(Connection open, Collection<String> schemas) throws SQLException {
    DictionaryViews views = DictionaryViews.of(open);
    Map<TableName, List<Counter.Use>> uses = new HashMap<>();
    for (String schema : schemas) {
      for (List<String> column :
          Sql.list(
              open,
              views.widest(DEFAULTS),
              row -> List.of(row.getString(1), row.getString(2), row.getString(3).strip()),
              schema)) {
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
      }
    }
    return Sql.list(open, views.widest(SEQUENCES), row -> sequence(row, uses));
  }

  /** The catalog does not say whether it has been drawn from, so it is never set back. */
  private static Sequence sequence(ResultSet row, Map<TableName, List<Counter.Use>> uses)
      throws SQLException {
    TableName name = new TableName(row.getString(1), row.getString(2));
    String table = row.getString(8);
    return new Sequence(
        name,
        new Counter(
            table == null ? name : null,
            Counter.number(row, 3),
            true,
            Counter.Range.at(row, 4),
            table == null
                ? uses.getOrDefault(name, List.of())
                : List.of(
                    new Counter.Use(new TableName(name.schema(), table), row.getString(9), true))));
  }

  /** The DDL after which it gives this number next. */
  public static String restart(Connection open, Counter counter, BigInteger next)
      throws SQLException {
    Vendor vendor = new OracleVendor();
    TableName sequence = counter.sequence();
    if (sequence != null) {
      return "alter sequence " + vendor.quote(sequence) + " restart start with " + next;
    }
    Counter.Use column = counter.uses().get(0);
    TableName table = column.table();
    return "alter table %s modify (%s generated %s as identity (%s))"
        .formatted(
            vendor.quote(table),
            vendor.quote(column.column()),
            Sql.text(open, GENERATION, table.schema(), table.name()),
            counter.range().startingWith(next));
  }

  private OracleSequences() {}
}
