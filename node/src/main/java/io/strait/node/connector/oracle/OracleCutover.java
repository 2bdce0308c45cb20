package io.strait.node.connector.oracle;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.jdbc.JdbcCutover;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.oracle.session.OracleSequences;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.Counter;
import io.strait.persistence.change.TableName;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;

/** Oracle, where an identity column has a sequence that only its table can alter. */
public final class OracleCutover extends JdbcCutover {

  public OracleCutover(Access access, Dialect.Kind kind) {
    super(access, kind);
  }

  @Override
  public Probe probe(TableName table) {
    return new Probe(
        "lock table " + quote(table) + " in share mode nowait", OracleVendor.RESOURCE_BUSY);
  }

  @Override
  public List<Counter> counters(Set<TableName> tables) {
    return call(open -> OracleSequences.in(open, schemasOf(tables))).stream()
        .filter(
            each ->
                concerns(
                    tables,
                    requireNonNullElse(each.counter().sequence(), new TableName("", "")),
                    each.counter().uses()))
        .map(OracleSequences.Sequence::counter)
        .toList();
  }

  @Override
  public void restart(Counter counter, BigInteger next) {
    execute(call(open -> OracleSequences.restart(open, counter, next)));
  }

  @Override
  public void attach(TableName sequence, Counter.Use column) {
    alter(
        column.table(),
        "modify (" + quote(column.column()) + " default " + quote(sequence) + ".nextval)");
  }
}
