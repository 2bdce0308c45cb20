package io.strait.node.replication.refit;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.TableState;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a refit knows of the definitions that one target table was made from. A column that is the
 * same in all of them and on the source today is left as the operator has it.
 */
final class TableHistory {
  private final List<TableDefinition> versions;
  private final List<Entry.Ddl> changes;
  private final Entry.Ddl wanted;
  private final List<Alteration> told;
  private final Optional<Entry.Ddl> creation;

  TableHistory(List<TableState> states, Entry.Ddl wanted, Upstream upstream) {
    this.wanted = wanted;
    changes =
        states.stream()
            .flatMap(state -> state.deferredDdl().entrySet().stream())
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .toList();
    versions =
        Stream.concat(
                changes.stream().flatMap(change -> Stream.of(change.before(), change.table())),
                states.stream().map(TableState::definition))
            .filter(version -> !version.columns().isEmpty())
            .distinct()
            .map(version -> upstream.withoutHidden(version, wanted.table()))
            .toList();
    Set<Long> own = states.stream().map(TableState::sourceId).collect(toSet());
    creation =
        changes.stream()
            .filter(
                change -> change.has(Alteration.CreateTable.class) && !TableState.isMark(change))
            .filter(
                change ->
                    change.table().sourceId() == wanted.table().sourceId()
                        || !own.contains(change.table().sourceId()))
            .findFirst();
    told =
        changes.stream()
            .filter(
                change -> !change.has(Alteration.CreateTable.class) && !TableState.isMark(change))
            .flatMap(change -> change.alterations().stream())
            .toList();
  }

  /** The oldest first. */
  List<TableDefinition> versions() {
    return versions;
  }

  /** Whether the source has had a column of this name. */
  boolean hasHad(String column) {
    return versions.stream()
            .anyMatch(version -> ColumnNames.counterpart(column, version.columns()).isPresent())
        || told.stream()
            .anyMatch(
                each -> each instanceof Alteration.RenameColumn && each.columns().contains(column));
  }

  /**
   * Whether the source has gained the column, under any name, since the target's table was made.
   */
  boolean isNew(String column) {
    Set<String> names = namesOf(column);
    return versions.stream()
        .limit(1)
        .flatMap(first -> first.columns().stream())
        .noneMatch(each -> names.contains(each.name()));
  }

  /** The column's name, and all that a rename has joined to it. */
  Set<String> namesOf(String column) {
    Set<String> names = new HashSet<>(Set.of(column));
    for (int size = 0; size < names.size(); ) {
      size = names.size();
      told.stream()
          .filter(
              each ->
                  each instanceof Alteration.RenameColumn
                      && !Collections.disjoint(each.columns(), names))
          .forEach(each -> names.addAll(each.columns()));
    }
    return names;
  }

  /** The columns of which anything has changed on the source. */
  Set<String> changedColumns() {
    Set<String> changed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<Column> now = plain(wanted.table());
    for (TableDefinition version : versions) {
      Set<Column> then = plain(version);
      Stream.concat(
              then.stream().filter(column -> !now.contains(column)),
              now.stream()
                  .filter(
                      column ->
                          !then.contains(column)
                              && !(column.generated()
                                  && version.unlogged().contains(column.name()))))
          .forEach(column -> changed.add(column.name()));
    }
    Stream.of(told, lost(), gained())
        .flatMap(List::stream)
        .forEach(each -> changed.addAll(each.columns()));
    if (hasOtherKey()) {
      changed.addAll(wanted.table().key());
      versions.forEach(version -> changed.addAll(version.key()));
    }
    return changed;
  }

  boolean hasOtherKey() {
    Set<String> key = Set.copyOf(wanted.table().key());
    return versions.stream().anyMatch(version -> !Set.copyOf(version.key()).equals(key))
        || Stream.of(told, lost(), gained())
            .flatMap(List::stream)
            .anyMatch(Alteration.SetKey.class::isInstance);
  }

  /** What the table has had, and the source has no longer: indexes, foreign keys and the like. */
  List<Alteration> lost() {
    return Stream.concat(
            creation.stream().flatMap(first -> first.alterations().stream()),
            told.stream().filter(Alteration.AddIndex.class::isInstance))
        .filter(each -> !wanted.alterations().contains(each))
        .toList();
  }

  /** Some sources tell nothing but columns and keys. */
  boolean tellsConstraints() {
    return wanted.alterations().size() > 1
        || !told.isEmpty()
        || creation.filter(first -> first.alterations().size() > 1).isPresent();
  }

  private List<Alteration> gained() {
    return creation.stream()
        .flatMap(
            first ->
                wanted.alterations().stream().filter(each -> !first.alterations().contains(each)))
        .toList();
  }

  private static Set<Column> plain(TableDefinition table) {
    return table.columns().stream().map(column -> column.identifying(false)).collect(toSet());
  }

  /** Whether the source has last told of the column that no target could compute its values. */
  boolean hasLostFormula(String column) {
    return told.stream()
        .filter(
            each -> each instanceof Alteration.Generate generate && generate.name().equals(column))
        .reduce((earlier, later) -> later)
        .filter(last -> ((Alteration.Generate) last).formula().isEmpty())
        .isPresent();
  }
}
