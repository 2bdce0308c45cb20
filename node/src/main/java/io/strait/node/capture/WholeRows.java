package io.strait.node.capture;

import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.rules.TableRule;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import java.util.List;

/** Makes a source log whole rows of the tables for which an extract's parameters need them. */
public record WholeRows(SourceDatabase database, ExtractParams params) {
  public void ask() {
    List<TablePattern> tables =
        params.outputs().stream()
            .flatMap(output -> output.tables().stream())
            .filter(TableRule::wholeRows)
            .map(TableRule::source)
            .toList();
    if (!tables.isEmpty()) {
      database.logWholeRows(new Selection(tables, params.excluded()));
    }
  }

  /** A table that is busy is left for a later call. */
  public void askIfFree() {
    try {
      ask();
    } catch (Fault fault) {
      if (fault.code() != Code.SOURCE_TABLE_BUSY) {
        throw fault;
      }
    }
  }
}
