package io.strait.node.verify;

import io.strait.config.rules.Truncates;
import io.strait.node.apply.TableState;
import io.strait.node.apply.Target;
import io.strait.node.transform.Destination;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Tells which target tables should hold the rows of one source table, and no others. */
public final class Mirrors {
  private final Target target;
  private final boolean loadsAll;
  private final Map<TableName, List<TableState>> feeding;

  public Mirrors(Replication replication, Target target) {
    this.target = target;
    loadsAll = replication.loadsAll();
    feeding =
        target.tableStates().stream()
            .filter(state -> !state.isRetired())
            .collect(Collectors.groupingBy(TableState::target));
  }

  /** By the rule of a reload: a pipeline knows all that have ever fed a table. */
  public boolean includes(TableDefinition arriving, Destination to) {
    boolean alone =
        to.soleFeeder()
            || (loadsAll
                && to.truncates() == Truncates.GET
                && to.rule().target().table().isWildcard()
                && feeding.getOrDefault(to.target(), List.of()).stream()
                    .allMatch(state -> state.definition().lineage().contains(to.standsFor())));
    return alone
        && to.rule().mirrorsRows()
        && !arriving.partial()
        && !target.isFedByAnotherProcess(to.target());
  }
}
