package io.strait.node.connector.mysql.capture.ddl;

import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.table.SchemaDiff;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Alteration.SetDefault.Kind;
import io.strait.persistence.change.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells how one version of a table became the next, in an order that a target can follow. */
final class Differences {

  private static final int LONGEST_INDEXED = 3072;

  private final SourceTable before;
  private final SourceTable after;
  private final Map<String, String> survivors;
  private final boolean strict;
  private final List<Alteration> alterations = new ArrayList<>();
  private boolean rewritten;

  static List<Alteration> ofNew(SourceTable table) {
    List<Alteration> alterations = new ArrayList<>(List.of(new Alteration.CreateTable()));
    for (SourceColumn column : table.columns()) {
      if (column.generated()) {
        alterations.add(generation(column, table, false));
      }
      alterations.addAll(
          constraints(SourceColumn.logged(column.name(), column.type(), false), column));
    }
    secondary(table).forEach(index -> alterations.add(described(index, table)));
    table.foreignKeys().stream()
        .filter(ForeignKey::acts)
        .forEach(key -> alterations.add(described(key)));
    return alterations;
  }

  /** Where nothing is known but the two versions, so that the rows have to be read afresh. */
  static List<Alteration> guessed(SourceTable before, SourceTable after) {
    Map<String, String> survivors = new LinkedHashMap<>();
    after.columns().stream()
        .filter(column -> before.indexOf(column.name()) >= 0)
        .forEach(
            column ->
                survivors.put(
                    before.columns().get(before.indexOf(column.name())).name(), column.name()));
    return new Differences(before, after, survivors, true).alterations(true);
  }

  /**
   * @param survivors the new name of each column that stays, by its old one
   * @param strict whether the statement would have failed rather than replace a NULL
   */
  Differences(
      SourceTable before, SourceTable after, Map<String, String> survivors, boolean strict) {
    this.before = before;
    this.after = after;
    this.survivors = survivors;
    this.strict = strict;
  }

  List<Alteration> alterations(boolean knownToBeRewritten) {
    rewritten = knownToBeRewritten;
    List<ForeignKey> keys =
        before.foreignKeys().stream()
            .map(
                key ->
                    ForeignKeys.afterChangeOfParent(
                        ForeignKeys.onColumns(key, name -> survivors.getOrDefault(name, name)),
                        before.name(),
                        after.name(),
                        survivors))
            .toList();
    for (int i = 0; i < keys.size(); i++) {
      if (!isAmong(keys.get(i), after.foreignKeys())) {
        alterations.add(described(before.foreignKeys().get(i)).dropped());
      }
    }
    List<Index> kept = secondary(before).stream().map(this::renamed).toList();
    secondary(before).stream()
        .filter(index -> !secondary(after).contains(renamed(index)))
        .forEach(index -> alterations.add(new Alteration.DropIndex(described(index, before))));
    SchemaDiff diff =
        SchemaDiff.between(
            Table.of(before.definition("")), Table.of(after.definition("")), survivors);
    Set<String> freed = dropFormulas();
    diff.drops().stream().filter(drop -> !alterations.contains(drop)).forEach(alterations::add);
    alterations.addAll(diff.renames());
    alterations.addAll(
        diff.types(
            name -> {
              DefaultValue value = oldRows(after.columns().get(after.indexOf(name)));
              return value.kind() == Kind.CONSTANT ? value.constant() : null;
            }));
    List<Alteration> constraints = new ArrayList<>();
    for (SourceColumn column : after.columns()) {
      SourceColumn was = earlier(column).orElseGet(() -> added(column));
      rewritten |= changesValues(was, column);
      boolean computed = was.generated() && !freed.contains(column.name());
      if (column.generated()
          && !isLeftStale(was, column, freed)
          && (!computed || !was.reading(survivors).attributes().equals(column.attributes()))) {
        constraints.add(generation(column, after, computed));
      }
      constraints.addAll(constraints(was, column));
    }
    diff.key().ifPresent(alterations::add);
    alterations.addAll(constraints);
    secondary(after).stream()
        .filter(index -> !kept.contains(index))
        .forEach(index -> alterations.add(described(index, after)));
    after.foreignKeys().stream()
        .filter(key -> key.acts() && !isAmong(key, keys))
        .forEach(key -> alterations.add(described(key)));
    if (rewritten
        || (after.engine().equals("blackhole") && !before.engine().equals(after.engine()))) {
      alterations.add(new Alteration.Rewritten());
    }
    return alterations;
  }

  /**
   * A formula goes first if its inputs change: a target keeps a column while a formula reads it,
   * and is not told a formula that reads a column which it lacks. Returns the new names of the
   * columns that are plain after this.
   */
  private Set<String> dropFormulas() {
    Set<String> freed = new HashSet<>();
    List<SourceColumn> lastFirst = new ArrayList<>(before.columns());
    Collections.reverse(lastFirst);
    for (SourceColumn was : lastFirst.stream().filter(SourceColumn::generated).toList()) {
      String name = survivors.get(was.name());
      if (name == null) {
        alterations.add(new Alteration.DropColumn(was.name()));
      } else if (!keepsInputs(was, after.columns().get(after.indexOf(name)))) {
        alterations.add(new Alteration.Generate(was.name(), List.of(), List.of(), true));
        freed.add(name);
      }
    }
    return freed;
  }

  /**
   * A statement that drops an input and adds its namesake may leave the stored values as they were.
   */
  private static boolean isLeftStale(SourceColumn was, SourceColumn now, Set<String> freed) {
    return freed.contains(now.name())
        && was.attributes().equals(now.attributes())
        && !new Formula(now).isVirtual();
  }

  private boolean keepsInputs(SourceColumn was, SourceColumn now) {
    return now.generated()
        && new Formula(was)
            .inputs(before).stream()
                .map(input -> survivors.getOrDefault(input.name(), ""))
                .collect(toSet())
                .equals(
                    new Formula(now)
                        .inputs(after).stream().map(SourceColumn::name).collect(toSet()));
  }

  private static Alteration generation(SourceColumn column, SourceTable table, boolean replaces) {
    Formula formula = new Formula(column);
    return new Alteration.Generate(
        column.name(),
        formula.dependsOnTimeZone(table) ? List.of() : formula.terms(),
        formula.inputs(table).stream().map(SourceColumn::name).toList(),
        replaces,
        formula.isVirtual());
  }

  private Optional<SourceColumn> earlier(SourceColumn column) {
    return before.columns().stream()
        .filter(was -> column.name().equals(survivors.get(was.name())))
        .findFirst()
        .map(was -> was.named(column.name()));
  }

  /**
   * Returns the column as the alteration leaves it: with no default or formula, and open to NULL.
   */
  private SourceColumn added(SourceColumn column) {
    Kind oldRows = oldRows(column).kind();
    rewritten |= oldRows != Kind.NONE && oldRows != Kind.CONSTANT;
    return new SourceColumn(
        column.name(), column.type(), false, DefaultValue.NONE, false, column.numbered(), "");
  }

  /** What a new column has in the rows that are there. */
  private static DefaultValue oldRows(SourceColumn column) {
    if (column.generated() || column.numbered()) {
      return DefaultValue.EXPRESSION;
    }
    return column.byDefault().kind() == Kind.NONE && column.notNull()
        ? DefaultValue.implied(column.type())
        : column.byDefault();
  }

  private boolean changesValues(SourceColumn was, SourceColumn column) {
    boolean replacesNulls =
        column.notNull()
            && !was.notNull()
            && earlier(column).isPresent()
            && (!strict || column.numbered() || column.type().base() == BaseType.TIMESTAMP);
    return replacesNulls
        || (column.numbered() && !was.numbered())
        || !column.type().keepsValuesOf(was.type());
  }

  private static List<Alteration> constraints(SourceColumn was, SourceColumn column) {
    List<Alteration> changes = new ArrayList<>();
    if (!was.byDefault().equals(column.byDefault())) {
      changes.add(
          new Alteration.SetDefault(
              column.name(), column.byDefault().kind(), column.byDefault().constant()));
    }
    if (was.notNull() != column.notNull()) {
      changes.add(new Alteration.SetNotNull(column.name(), column.notNull()));
    }
    return changes;
  }

  private Index renamed(Index index) {
    return new Index(
        index.name(),
        index.role(),
        index.parts().stream()
            .map(part -> new Index.Part(survivors.getOrDefault(part.column(), ""), part.prefix()))
            .toList());
  }

  private static List<Index> secondary(SourceTable table) {
    Optional<Index> key = table.keyIndex();
    return table.indexes().stream().filter(index -> !key.equals(Optional.of(index))).toList();
  }

  private static boolean isAmong(ForeignKey key, List<ForeignKey> others) {
    return others.stream()
        .anyMatch(other -> other.actsLike(key) && other.parent().equals(key.parent()));
  }

  private static Alteration.SetForeignKey described(ForeignKey key) {
    return new Alteration.SetForeignKey(
        key.name(),
        key.columns(),
        key.parent(),
        key.parentColumns(),
        key.onDelete().sql(),
        key.onUpdate().sql(),
        true);
  }

  private static Alteration.AddIndex described(Index index, SourceTable table) {
    return new Alteration.AddIndex(
        index.name(),
        index.role() != Index.Role.PLAIN,
        "btree",
        index.columns().stream()
            .map(column -> new Alteration.AddIndex.Part(column, false, false))
            .toList(),
        index.parts().stream().allMatch(part -> part.prefix() == 0 && fitsATree(part, table)));
  }

  /** MariaDB indexes a longer column by its hash. A target's B-tree would refuse some values. */
  private static boolean fitsATree(Index.Part part, SourceTable table) {
    int place = table.indexOf(part.column());
    if (place < 0) {
      return false;
    }
    DataType type = table.columns().get(place).column().type();
    return switch (type.kind()) {
      case TEXT, BYTES, JSON -> type.size() != DataType.UNSIZED && type.size() <= LONGEST_INDEXED;
      default -> true;
    };
  }
}
