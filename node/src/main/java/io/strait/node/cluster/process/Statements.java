package io.strait.node.cluster.process;

import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.extract.TableIndex;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/** The TABLE or MAP statements of a process, and what to say of one that matches nothing. */
record Statements(Group process, Selection selection) {
  static Statements inForce(Services services, Group process) {
    return new Statements(
        process,
        process.kind() == Group.Kind.REPLICAT
            ? Selection.of(services.paramsInForce(process, ReplicatParams.class))
            : Selection.of(services.paramsInForce(process, ExtractParams.class)));
  }

  /** For a one-off load, which meets no table later and has no use for one that is gone. */
  void requireAllIn(SourceDatabase source) {
    TableIndex selected = TableIndex.of(source, selection);
    List<TablePattern> missing =
        selection.namedInFull().stream().filter(name -> !selected.has(name)).toList();
    if (!missing.isEmpty()) {
      TableIndex all = TableIndex.of(source, Selection.ALL);
      throw fault(
          missing.stream()
              .map(name -> matchesNothing(name, "of the source", nearest(name, all)))
              .toList());
    }
  }

  String keyword() {
    return process.kind() == Group.Kind.REPLICAT ? "MAP" : "TABLE";
  }

  /** Among the tables that no statement takes or excludes. */
  Optional<TableName> nearest(TablePattern pattern, TableIndex tables) {
    return tables.nearest(pattern, table -> !mentions(List.of(table)));
  }

  boolean mentions(List<TableName> lineage) {
    return selection.selects(lineage) || selection.excludes(lineage);
  }

  String matchesNothing(TablePattern pattern, String where, Optional<TableName> near) {
    return "No table %s matches %s %s of %s.%s"
        .formatted(where, keyword(), pattern, process, TableIndex.suggestion(near));
  }

  Fault fault(List<String> sentences) {
    return new Fault(
        Code.BAD_PARAMETERS,
        String.join(" ", sentences),
        "Correct or remove the statement with EDIT PARAMS "
            + process.name()
            + ", then restart the process. Only a wildcard can name a table that is yet to be created.");
  }
}
