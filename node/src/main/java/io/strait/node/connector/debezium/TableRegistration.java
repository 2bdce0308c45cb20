package io.strait.node.connector.debezium;

import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Makes a source log tables, and keeps a capture's wanted tables in line with its selection. */
final class TableRegistration {
  private final SourceDialect dialect;

  TableRegistration(SourceDialect dialect) {
    this.dialect = dialect;
  }

  List<TableCatalog.Listed> list(Predicate<TableCatalog.Listed> wanted) {
    return dialect.catalog().list().stream()
        .filter(table -> !dialect.isOwn(table.name()))
        .filter(wanted)
        .toList();
  }

  List<TableCatalog.Listed> list(Selection selection) {
    return list(table -> selection.selects(List.of(table.name())));
  }

  List<CapturedTable> describe(List<TableCatalog.Listed> tables) {
    return tables.isEmpty() ? List.of() : dialect.withLogging(dialect.catalog().describe(tables));
  }

  List<TableCatalog.Listed> marker() {
    return dialect.catalog().list().stream()
        .filter(table -> table.name().equals(dialect.marker()))
        .toList();
  }

  /** Returns them as they are afterwards. Changes nothing if one of them cannot be captured. */
  List<CapturedTable> log(List<TableCatalog.Listed> tables, Consumer<String> notes) {
    List<CapturedTable> described = describe(tables);
    described.forEach(this::refuseIfUnfit);
    described.forEach(table -> log(table, "", notes));
    return describe(tables);
  }

  /** Returns false if a table has to wait. */
  boolean align(TableHistory roster, Selection selection, Consumer<String> notes) {
    Map<Long, CapturedTable> wanted = roster.wanted();
    wanted.values().removeIf(table -> dialect.isOwn(table.name()));
    List<TableCatalog.Listed> present =
        list(table -> wanted.containsKey(table.id()) || selection.selects(List.of(table.name())));
    Map<Long, TableName> names = new HashMap<>();
    present.forEach(table -> names.put(table.id(), table.name()));
    // One that was renamed out of the selection stays, until the operator says what is meant.
    List<CapturedTable> released =
        wanted.values().stream()
            .filter(table -> !selection.selects(List.of(table.name())))
            .filter(
                table -> !selection.selects(List.of(names.getOrDefault(table.id(), table.name()))))
            .toList();
    if (!released.isEmpty()) {
      roster.want(List.of(), released);
      notes.accept("No longer capturing " + Words.some(namesOf(released), "table") + ".");
      return align(roster, selection, notes);
    }
    boolean watched = !dialect.logsSchemaChanges();
    List<CapturedTable> changed = new ArrayList<>();
    wanted.values().stream()
        .filter(table -> watched && !table.isDropped() && !names.containsKey(table.id()))
        .forEach(table -> changed.add(table.dropped()));
    Set<Long> logged = new HashSet<>();
    boolean complete = true;
    for (CapturedTable table :
        describe(present.stream().filter(t -> watched || !wanted.containsKey(t.id())).toList())) {
      CapturedTable was = wanted.get(table.id());
      if (was != null && (!was.name().equals(table.name()) || isSame(was, table))) {
        continue;
      }
      refuseIfUnfit(table);
      // The reader must have left behind whatever the table was logged by before the last change.
      if ((was == null || roster.hasPassed(was))
          && tryToLog(table, was == null ? "" : was.via(), notes)) {
        logged.add(table.id());
      } else {
        complete = false;
      }
    }
    if (!logged.isEmpty() || !changed.isEmpty()) {
      long since = dialect.mark();
      for (CapturedTable table :
          describe(present.stream().filter(each -> logged.contains(each.id())).toList())) {
        if (table.via().isEmpty()) {
          complete = false; // it has just changed again
        } else {
          changed.add(table);
        }
      }
      roster.want(changed.stream().map(table -> table.from(since)).toList(), List.of());
      dialect.mark(); // a transaction for the reader to announce them in
    }
    return complete;
  }

  /**
   * A column that was dropped and added again looks the same, but is not logged as before. If the
   * logging has been switched off, changes are lost, and the reader says so.
   */
  private boolean isSame(CapturedTable was, CapturedTable now) {
    return was.fields().equals(now.fields())
        && was.key().equals(now.key())
        && (was.via().equals(now.via()) || !dialect.stillLogs(was));
  }

  private boolean tryToLog(CapturedTable table, String inUse, Consumer<String> notes) {
    try {
      log(table, inUse, notes);
      return true;
    } catch (Fault fault) {
      if (fault.code() == Code.SOURCE_TABLE_BUSY) {
        return false;
      }
      throw fault;
    }
  }

  private void log(CapturedTable table, String inUse, Consumer<String> notes) {
    if (table.via().isEmpty()) {
      dialect.startLogging(table, inUse);
      notes.accept("The source now logs all columns of " + table.name() + ".");
    }
  }

  void refuseIfUnfit(CapturedTable table) {
    List<String> reasons = dialect.obstacles(table);
    if (!reasons.isEmpty()) {
      throw table.refused(reasons);
    }
  }

  static List<TableName> namesOf(List<CapturedTable> tables) {
    return tables.stream().map(CapturedTable::name).toList();
  }
}
