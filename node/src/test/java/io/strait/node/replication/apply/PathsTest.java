package io.strait.node.replication.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.memory.MemoryDatabase;
import io.strait.node.connector.memory.MemoryTarget;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class PathsTest {
  private final List<String> statements = new ArrayList<>();
  private final MemoryDatabase database = Layout.inMemory(statements::add);
  private final Target target =
      new MemoryTarget(
          database,
          new Access(
              new Endpoint("memory:", null, null),
              new Owner("cluster", "replicat", 1),
              new Scope()));

  PathsTest() {
    target.claim();
    statements.clear();
  }

  @Property(tries = 3000, seed = "1", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  void bothPathsReachTheSourcesRows(@ForAll long seed) {
    trial(seed).assertBothPathsReachTheSourcesRows();
  }

  @Property(tries = 5000, seed = "2", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  void onADriftedTargetBothPathsStopAtTheSameChange(@ForAll long seed) {
    Statistics.collect(trial(seed).assertBothPathsEndAlikeAfterDrift());
    Statistics.coverage(
        stopped -> {
          stopped.check(true).percentage(share -> share > 20);
          stopped.check(false).percentage(share -> share > 20);
        });
  }

  @Test
  void manyChangesComeToOneStatementOfEachKind() {
    TableWriter keyed = open(Layout.KEYED);
    keyed.insert(List.of(row("1"), row("2"), row("3")));
    statements.clear();

    ApplyPaths.tuned(
        target,
        List.of(
            step(keyed, Entry.Operation.INSERT, "4"),
            step(keyed, Entry.Operation.UPDATE, "1"),
            step(keyed, Entry.Operation.UPDATE, "4"),
            step(keyed, Entry.Operation.UPDATE, "2"),
            step(keyed, Entry.Operation.UPDATE, "3"),
            step(keyed, Entry.Operation.DELETE, "3"),
            step(keyed, Entry.Operation.UPDATE, "1"),
            step(keyed, Entry.Operation.INSERT, "5")));

    assertThat(statements).containsExactly("delete 1 keyed", "update 2 keyed", "insert 2 keyed");
  }

  @Test
  void aTriggerFindsTheEarlierChangesOfOtherTablesAndNoLaterOne() {
    database.addTrigger(Layout.TWO_KEYS.table());
    TableWriter plain = open(Layout.KEYED);

    ApplyPaths.tuned(
        target,
        List.of(
            step(plain, Entry.Operation.INSERT, "1"),
            step(open(Layout.TWO_KEYS), Entry.Operation.INSERT, "1"),
            step(plain, Entry.Operation.INSERT, "2")));

    assertThat(statements).containsExactly("insert 1 keyed", "insert 1 two_keys", "insert 1 keyed");
  }

  @Test
  void changesUnderAnEarlierDefinitionOfATableGoFirst() {
    ApplyPaths.tuned(
        target,
        List.of(
            step(open(Layout.KEYED), Entry.Operation.INSERT, "1"),
            step(open(Layout.KEYED), Entry.Operation.DELETE, "1")));

    assertThat(statements).containsExactly("insert 1 keyed", "delete 1 keyed");
  }

  private Trial trial(long seed) {
    statements.clear();
    return new Trial(seed, target, table -> table.rowsIn(database));
  }

  private TableWriter open(Layout table) {
    return target.open(table.definition(TableDefinition.Encoding.TEXT), table.table(), null);
  }

  private static Row row(String id) {
    return Rows.text(id, id, "note", null);
  }

  private static Step step(TableWriter writer, Entry.Operation operation, String id) {
    boolean deletes = operation == Entry.Operation.DELETE;
    return new Step.Change(
        writer,
        new Entry.RowChange(
            Layout.KEYED.definition(TableDefinition.Encoding.TEXT),
            operation,
            deletes ? row(id) : null,
            deletes ? null : row(id)));
  }
}
