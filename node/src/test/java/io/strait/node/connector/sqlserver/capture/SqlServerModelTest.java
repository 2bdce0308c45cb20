package io.strait.node.connector.sqlserver.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.names.TablePatterns;
import io.strait.node.connector.debezium.model.ModelRun;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Change;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Field;
import io.strait.node.connector.sqlserver.capture.ScriptedSqlServer.Table;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import java.sql.Types;
import java.time.Duration;
import java.util.AbstractList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Debezium's own SQL Server connector under generated load, over a scripted connection. */
class SqlServerModelTest extends ScriptedCdc {

  @Test
  void randomTransactionsArriveWholeOnceAndInOrder() {
    ModelRun.check(new ModelledSqlServer(server), capture.source, "model.*", 300);
  }

  @Test
  void changesOutOfOrderFailTheModel() {
    ModelledSqlServer faulty =
        new ModelledSqlServer(server) {
          @Override
          long publish(List<Change> changes) {
            changes.sort(Comparator.comparing(Change::place).reversed());
            return super.publish(changes);
          }
        };

    assertThatThrownBy(() -> ModelRun.check(faulty, capture.source, "model.*", 20))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("commit");
  }

  /** The property {@code strait.model.rows} makes it larger than the heap. */
  @Test
  void aTransactionIsNotHeldInMemory() {
    int rows = Integer.getInteger("strait.model.rows", 2000);
    Table wide =
        server.create(
            "model",
            "wide",
            Field.whole("id"),
            new Field("body", "nvarchar", 8000, 0, 0, Types.NVARCHAR));
    Selection selection = new Selection(TablePatterns.parseList("model.*"), List.of());
    Position start = capture.source.register("large", selection, note -> {});
    long commit =
        server.commit(
            new AbstractList<>() {
              @Override
              public Change get(int i) {
                return Change.of(wide, i + 1, ScriptedSqlServer.INSERT, i, "x".repeat(4000));
              }

              @Override
              public int size() {
                return rows;
              }
            });
    capture.source.barrier("large");

    AtomicLong read = new AtomicLong();
    try (Source stream = capture.source.read("large", start)) {
      while (stream.position().csn() <= commit) {
        stream.poll(
            entry -> read.addAndGet(entry instanceof Entry.RowChange ? 1 : 0),
            Duration.ofMillis(100));
      }
    }

    assertThat(read).hasValue(rows);
  }
}
