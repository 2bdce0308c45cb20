package io.strait.node.connector.mysql;

import io.strait.node.connector.jdbc.JdbcCutover;
import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.rules.RuleDialect;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.mysql.apply.MySqlDialect;
import io.strait.node.connector.mysql.session.MariaDbSequences;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** MySQL, and MariaDB, which has sequences too. Its session adds foreign keys with no scan. */
final class MySqlCutover extends JdbcCutover {
  private static final int LOCK_WAIT_TIMEOUT = 1205;
  private static final int NO_SUCH_DEFINER = 1449;

  /** MySQL shows no number for a table that has never had a row. */
  private static final String AUTO_INCREMENTS =
      """
      select table_name, column_name, coalesce(auto_increment, 1)
      from information_schema.columns c join information_schema.tables t using (table_name)
      where c.table_schema = ? and t.table_schema = ? and extra like '%auto_increment%'
        and binary c.table_name = binary t.table_name""";

  MySqlCutover(Access access) {
    super(access, MySqlDialect.KIND);
  }

  @Override
  public Probe probe(TableName table) {
    return new Probe("lock tables " + quote(table) + " read", LOCK_WAIT_TIMEOUT);
  }

  /** Outside auto-commit InnoDB takes a lock of its own, which a prepared XA transaction blocks. */
  @Override
  public List<String> openWrites(Set<TableName> tables) {
    int shortest = call(MySqlVendor::isMariaDb) ? 0 : 1;
    execute("set lock_wait_timeout = " + shortest + ", innodb_lock_wait_timeout = " + shortest);
    List<String> written = super.openWrites(tables);
    execute("unlock tables");
    execute("set lock_wait_timeout = default, innodb_lock_wait_timeout = default");
    return written;
  }

  @Override
  public List<Counter> counters(Set<TableName> tables) {
    List<Counter> counters = new ArrayList<>();
    Map<TableName, List<Counter.Use>> sequences = new TreeMap<>();
    for (String schema : schemasOf(tables)) {
      call(
              open ->
                  Sql.list(
                      open, AUTO_INCREMENTS, row -> autoIncrement(schema, row), schema, schema))
          .stream()
          .filter(counter -> tables.contains(counter.uses().get(0).table()))
          .forEach(counters::add);
      call(open -> MariaDbSequences.usedBy(open, schema))
          .forEach(
              (name, uses) ->
                  sequences.computeIfAbsent(name, any -> new ArrayList<>()).addAll(uses));
    }
    sequences.forEach(
        (name, uses) -> {
          if (concerns(tables, name, uses)) {
            counters.add(read(name, uses));
          }
        });
    return counters;
  }

  private static Counter autoIncrement(String schema, ResultSet row) throws SQLException {
    BigInteger next = Counter.number(row, 3);
    return new Counter(
        null,
        next,
        !next.equals(BigInteger.ONE),
        Counter.Range.unbounded(1),
        List.of(new Counter.Use(new TableName(schema, row.getString(1)), row.getString(2), true)));
  }

  /** An increment of 0 means the server's own. */
  private Counter read(TableName sequence, List<Counter.Use> uses) {
    String query =
        "select next_not_cached_value, next_not_cached_value <> start_value or cycle_count > 0,"
            + " if(increment = 0, 1, increment), minimum_value, maximum_value, cycle_option from "
            + quote(sequence);
    return call(open ->
            Sql.first(
                open,
                query,
                row ->
                    new Counter(
                        sequence,
                        Counter.number(row, 1),
                        row.getBoolean(2),
                        Counter.Range.at(row, 3),
                        uses)))
        .orElseThrow();
  }

  @Override
  public void restart(Counter counter, BigInteger next) {
    TableName sequence = counter.sequence();
    if (sequence == null) {
      alter(counter.uses().get(0).table(), "auto_increment = " + next.max(BigInteger.ONE));
    } else {
      execute("alter sequence " + quote(sequence) + " restart with " + next);
    }
  }

  /** Applications ask for LAST_INSERT_ID, so it is an auto-increment wherever one will do. */
  @Override
  public void create(TableName sequence, Counter like, List<Counter.Use> columns) {
    if (columns.size() == 1
        && like.range().step() == 1
        && !like.range().cycles()
        && like.next().signum() > 0) {
      Counter.Use only = columns.get(0);
      TargetTable table = table(only.table());
      NativeColumn column = table.column(only.column()).orElseThrow();
      if (column.notNull()
          && column.type().endsWith("int")
          && table.indexes().stream().anyMatch(index -> index.columns().indexOf(column.name()) == 0)
          && counters(Set.of(table.name())).stream().allMatch(other -> other.sequence() != null)) {
        alter(
            table.name(),
            "modify column %s %s not null auto_increment, auto_increment = %s"
                .formatted(quote(column.name()), column.declared(), like.next()));
        return;
      }
    }
    if (!call(MySqlVendor::isMariaDb)) {
      throw lacking(
          "a sequence, which MySQL lacks; AUTO_INCREMENT can only count up by 1 in the first column of an index, once in a table");
    }
    super.create(sequence, like, columns);
  }

  @Override
  public void attach(TableName sequence, Counter.Use column) {
    alter(
        column.table(),
        "alter column "
            + quote(column.column())
            + " set default (nextval("
            + quote(sequence)
            + "))");
  }

  /** MariaDB would take SET DEFAULT, and make it RESTRICT. */
  @Override
  public String optionsOf(TableForeignKey link) {
    if (link.actions().contains("SET DEFAULT")) {
      throw lacking("SET DEFAULT");
    }
    return super.optionsOf(link);
  }

  @Override
  public String removal(TableForeignKey link) {
    return "alter table " + quote(link.child()) + " drop foreign key " + quote(link.key().name());
  }

  @Override
  public boolean silencesActions() {
    return true;
  }

  @Override
  protected RuleDialect ruleDialect(DdlDialect ddl) {
    return new MySqlRuleDialect(ddl, this::table, call(MySqlVendor::isMariaDb));
  }

  /**
   * A stored program keeps the mode that it was made in. The server only warns of a definer that it
   * lacks.
   */
  @Override
  public void run(List<String> statements) {
    String mode = call(open -> Sql.text(open, "select @@sql_mode"));
    try {
      for (String statement : statements) {
        define(statement);
      }
    } finally {
      call(open -> Sql.update(open, "set session sql_mode = ?", mode));
    }
  }

  private void define(String statement) {
    call(
        open -> {
          Sql.execute(open, statement);
          for (SQLWarning warning = open.getWarnings();
              warning != null;
              warning = warning.getNextWarning()) {
            if (warning.getErrorCode() == NO_SUCH_DEFINER) {
              throw new SQLException(warning.getMessage(), "HY000", NO_SUCH_DEFINER);
            }
          }
          return true;
        });
  }
}
