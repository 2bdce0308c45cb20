package io.strait.node.connector.sqlserver;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.JdbcCutover;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.Counter;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** SQL Server. No column can become an identity, so one that lacks a counter gets a sequence. */
public final class SqlServerCutover extends JdbcCutover {
  private static final int LOCK_TIMED_OUT = 1222;

  /** Until the first number is drawn, current_value is that number. */
  private static final String SEQUENCES =
      """
      select schema_name(schema_id), name, cast(current_value as numeric(38)),
        cast(increment as bigint), cast(minimum_value as numeric(38)),
        cast(maximum_value as numeric(38)), is_cycling
      from sys.sequences order by 1, 2""";

  private static final String USES =
      """
      select schema_name(s.schema_id), s.name, object_schema_name(d.parent_object_id),
        object_name(d.parent_object_id), col_name(d.parent_object_id, d.parent_column_id),
        case when d.definition like '(NEXT VALUE FOR %])' then 1 else 0 end
      from sys.default_constraints d
      join sys.sql_expression_dependencies e on e.referencing_id = d.object_id
      join sys.sequences s on s.object_id = e.referenced_id""";

  private static final String IDENTITIES =
      """
      select object_schema_name(object_id), object_name(object_id), name,
        cast(coalesce(last_value, seed_value) as numeric(38)), cast(increment_value as bigint),
        case when last_value is null then 0 else 1 end
      from sys.identity_columns""";

  public SqlServerCutover(Access access, Dialect.Kind kind) {
    super(access, kind);
  }

  @Override
  public Probe probe(TableName table) {
    return new Probe(
        "declare @any int; select top 1 @any = 1 from "
            + quote(table)
            + " with (tablock, holdlock, nowait)",
        LOCK_TIMED_OUT);
  }

  @Override
  public List<Counter> counters(Set<TableName> tables) {
    Map<TableName, List<Counter.Use>> uses = call(open -> usesBySequence(open, USES));
    return Stream.concat(
            call(open -> Sql.list(open, SEQUENCES, row -> sequence(row, uses))).stream()
                .filter(each -> concerns(tables, requireNonNull(each.sequence()), each.uses())),
            call(open -> Sql.list(open, IDENTITIES, SqlServerCutover::identity)).stream()
                .filter(each -> tables.contains(each.uses().get(0).table())))
        .toList();
  }

  /** Its current value is taken to be used, which at worst skips a number. */
  private static Counter sequence(ResultSet row, Map<TableName, List<Counter.Use>> uses)
      throws SQLException {
    TableName name = nameAt(row, 1);
    Counter.Range range = Counter.Range.at(row, 4);
    return new Counter(
        name, range.after(Counter.number(row, 3)), true, range, uses.getOrDefault(name, List.of()));
  }

  private static Counter identity(ResultSet row) throws SQLException {
    Counter.Range range = Counter.Range.unbounded(row.getLong(5));
    BigInteger last = Counter.number(row, 4);
    boolean drawn = row.getBoolean(6);
    return new Counter(
        null,
        drawn ? range.after(last) : last,
        drawn,
        range,
        List.of(new Counter.Use(nameAt(row, 1), row.getString(3), true)));
  }

  /** A table that has never had a row hands out the new seed itself, and any other the next. */
  @Override
  public void restart(Counter counter, BigInteger next) {
    TableName sequence = counter.sequence();
    execute(
        sequence != null
            ? "alter sequence " + quote(sequence) + " restart with " + next
            : "dbcc checkident (N'%s', reseed, %s) with no_infomsgs"
                .formatted(
                    quote(counter.uses().get(0).table()).replace("'", "''"),
                    counter.drawn() ? counter.range().before(next) : next));
  }

  @Override
  public void attach(TableName sequence, Counter.Use column) {
    alter(
        column.table(),
        "add default (next value for " + quote(sequence) + ") for " + quote(column.column()));
  }
}
