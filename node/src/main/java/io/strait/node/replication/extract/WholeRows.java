package io.strait.node.replication.extract;

import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a source log whole rows of the tables for which parameters need them: an extract's own, and
 * the filters of the processes that read its trails.
 */
public record WholeRows(SourceDatabase database) {
  public void askFor(ExtractParams params) {
    ask(
        params.outputs().stream()
            .flatMap(output -> output.tables().stream())
            .filter(TableRule::wholeRows)
            .map(TableRule::source)
            .toList(),
        params);
    params
        .outputs()
        .forEach(
            output ->
                askForFilters(new Upstream(List.of(new Upstream.Stage(params, output))), null));
  }

  /** A table that is busy is left for a later call. */
  public void askIfFree(ExtractParams params) {
    try {
      askFor(params);
    } catch (Fault fault) {
      if (fault.code() != Code.SOURCE_TABLE_BUSY) {
        throw fault;
      }
    }
  }

  /** For the filters of these stages, and of a replicat behind them. */
  public void askForFilters(Upstream upstream, @Nullable TableMap map) {
    if (!hasFilters(upstream, map)) {
      return;
    }
    ExtractParams extract = upstream.stages().get(0).params();
    Upstream.Passage passage = upstream.open();
    ask(
        database.define(Selection.of(extract)).stream()
            .filter(table -> isTestedBeyondItsKey(table, upstream, passage, map))
            .map(table -> Selection.exactly(table.name()))
            .toList(),
        extract);
  }

  public static boolean hasFilters(Upstream upstream, @Nullable TableMap map) {
    return !upstream.stages().isEmpty()
        && Stream.concat(
                upstream.stages().stream()
                    .flatMap(stage -> stage.output().tables().stream())
                    .map(TableRule::shaping),
                Stream.ofNullable(map)
                    .flatMap(each -> each.params().maps().stream())
                    .map(MapRule::shaping))
            .anyMatch(shaping -> !shaping.testedColumns().isEmpty());
  }

  private void ask(List<TablePattern> tables, ExtractParams extract) {
    if (!tables.isEmpty()) {
      database.logWholeRows(new Selection(tables, extract.excluded()));
    }
  }

  private static boolean isTestedBeyondItsKey(
      TableDefinition table, Upstream upstream, Upstream.Passage passage, @Nullable TableMap map) {
    TableDefinition reached = table;
    try {
      for (int i = 0; i < upstream.stages().size() && reached != null; i++) {
        if (testBeyondKey(upstream.stages().get(i).shapingsOf(reached.lineage()), reached)) {
          return true;
        }
        reached = passage.filters().get(i).outputOf(reached).orElse(null);
      }
    } catch (Fault statementDoesNotFit) {
      return false; // the process that has the statement says so, at the table's first change
    }
    return reached != null
        && map != null
        && testBeyondKey(map.shapingsOf(reached.lineage()), reached);
  }

  private static boolean testBeyondKey(List<Shaping> shapings, TableDefinition table) {
    return shapings.stream()
        .flatMap(shaping -> shaping.testedColumns().stream())
        .anyMatch(
            name ->
                table.columns().stream()
                    .anyMatch(column -> !column.identifying() && name.matches(column.name())));
  }
}
