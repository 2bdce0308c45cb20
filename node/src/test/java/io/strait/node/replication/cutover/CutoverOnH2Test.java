package io.strait.node.replication.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.oracle.OracleCutover;
import io.strait.node.connector.oracle.apply.OracleGrammar;
import io.strait.node.connector.oracle.apply.OracleOnH2;
import io.strait.node.connector.sqlserver.SqlServerCutover;
import io.strait.node.connector.sqlserver.apply.SqlServerOnH2;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.node.spi.table.Table;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The cutover's SQL for Oracle and SQL Server, as far as H2's modes and Oracle's grammar go. */
class CutoverOnH2Test {
  private static final Access ACCESS =
      new Access(new Endpoint("jdbc:h2:", null, null), Owner.admin("cluster"), new Scope());
  private static final String TABLES =
      "create schema shop; create table shop.head (id int primary key); create table shop.line (id int, head int)";

  @Test
  void oracle() {
    OracleOnH2 h2 = new OracleOnH2();
    h2.execute(TABLES);
    try (OracleCutover end = new OracleCutover(ACCESS, h2.kind())) {
      takesASequenceAndAKey(end, h2::execute, "ID", "HEAD");
      assertThat(end.probe(new TableName("A", "B")).statement()).matches(OracleGrammar::accepts);
    }
    // The grammar lacks negative options, and RESTART, which came with Oracle 18c.
    assertThat(h2.notOracles())
        .allMatch(
            sql ->
                sql.contains(" restart start with ")
                    || OracleGrammar.accepts(sql.replace("-", "")));
    h2.execute("shutdown");
  }

  @Test
  void sqlServer() {
    SqlServerOnH2 h2 = new SqlServerOnH2();
    h2.execute(TABLES);
    try (CutoverDatabase end = new SqlServerCutover(ACCESS, h2.kind())) {
      takesASequenceAndAKey(end, h2::execute, "id", "head");
    }
    h2.execute("shutdown");
  }

  private static void takesASequenceAndAKey(
      CutoverDatabase end, Consumer<String> sql, String id, String reference) {
    TableName head = end.stored(new TableName("shop", "head"));
    TableName line = end.stored(new TableName("shop", "line"));
    TableName sequence = end.stored(new TableName("shop", "down"));
    Counter.Use use = new Counter.Use(line, id, true);
    Counter like =
        new Counter(
            sequence, BigInteger.valueOf(-7), true, Counter.Range.unbounded(-2), List.of(use));
    end.create(sequence, like, like.uses());
    sql.accept("insert into shop.head values (1); insert into shop.line (head) values (1), (1)");
    assertThat(end.furthest(use, false)).contains(BigInteger.valueOf(-9));
    end.restart(like, BigInteger.valueOf(-101));
    sql.accept("insert into shop.line (head) values (1)");
    assertThat(end.furthest(use, false)).contains(BigInteger.valueOf(-101));

    Table.ForeignKey key =
        new Table.ForeignKey(
            "up",
            List.of(reference),
            head,
            List.of(id),
            Table.ForeignKey.Action.CASCADE,
            Table.ForeignKey.Action.NO_ACTION);
    assertThatThrownBy(
            () -> end.addition(new TableForeignKey(line, key, Optional.of(" DEFERRABLE"))))
        .hasMessageContaining("DEFERRABLE");
    TableForeignKey link = new TableForeignKey(line, key, Optional.empty());
    end.execute(end.addition(link));
    assertThat(end.links(Set.of(head, line))).containsExactly(link);
    end.execute(end.removal(link));
    assertThat(end.links(Set.of(head, line))).isEmpty();
  }
}
