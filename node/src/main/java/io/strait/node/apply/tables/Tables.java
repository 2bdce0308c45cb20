package io.strait.node.apply.tables;

import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Truncates;
import io.strait.node.apply.Loading;
import io.strait.node.apply.Target;
import io.strait.node.run.Run;
import io.strait.node.transform.Destination;
import io.strait.node.transform.RowMapping;
import io.strait.node.transform.TableMap;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;

/** What the parts of a replicat that deal with whole tables share, for one capture. */
record Tables(
    String capture, TableMap map, Target target, TableMemory memory, Loading loading, Run run) {
  List<Destination> destinations(List<TableName> lineage) {
    return map.destinations(lineage, target.names());
  }

  boolean keepsRecords() {
    return target.records().isPresent();
  }

  /** Whether the target has this table's rows and no others, so that a reload may delete them. */
  boolean isMirror(TableDefinition table, Destination to) {
    // A handler's table has no writer but this one, so all that a filter kept out stays out.
    boolean holdsNoMore =
        keepsRecords()
            ? !to.rule().keepsHistory() && to.rule().shaping().operations().equals(RowOperation.ALL)
            : to.rule().mirrorsRows();
    return (target.onlyAppends() || (holdsNoMore && !table.partial())) && isOwn(to);
  }

  /** Whether the target can tell a row that it has already from a new one. */
  boolean findsRows(Destination to) {
    return !to.rule().keepsHistory()
        && target.describe(to.target()).filter(shape -> !shape.key().isEmpty()).isPresent();
  }

  /** Whether a reload leaves the target's rows where they are, and overwrites them by key. */
  boolean merges(TableDefinition table, Destination to) {
    if (target.onlyAppends() || to.rule().keepsHistory() || isMirror(table, to)) {
      return false;
    }
    return keepsRecords() ? !layout(table, to).key().isEmpty() : findsRows(to);
  }

  /** The columns of a handler's table. */
  TableDefinition layout(TableDefinition table, Destination to) {
    return new RowMapping(table, to.rule(), to.target(), null, map.process()).output();
  }

  /** A pipeline knows all that feed it, so there it is enough that no other table does. */
  boolean isOwn(Destination to) {
    boolean alone =
        to.soleFeeder()
            || (loading.loadsAll(capture)
                && to.truncates() == Truncates.GET
                && to.rule().target().table().isWildcard()
                && memory.feeding(to.target()).stream()
                    .allMatch(state -> state.definition().lineage().contains(to.standsFor())));
    return alone && !target.isFedByAnotherProcess(to.target());
  }
}
