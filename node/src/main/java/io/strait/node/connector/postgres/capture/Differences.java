package io.strait.node.connector.postgres.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.postgres.session.PrintedValues;
import io.strait.node.spi.table.SchemaDiff;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Turns the facts about a table before and after a statement into alterations. */
final class Differences {
  private static final int REWRITTEN_FOR_A_TYPE = 4;
  static final int REWRITTEN_WITH_USING = -1;

  private final TableFacts was;
  private final TableFacts now;
  private final List<Alteration> found = new ArrayList<>();

  private Differences(TableFacts was, TableFacts now) {
    this.was = was;
    this.now = now;
  }

  static List<Alteration> of(TableFacts.Told told) {
    TableFacts was = told.was();
    TableFacts now = told.now();
    if (now == null) {
      List<Alteration> found = new ArrayList<>();
      requireNonNull(was)
          .inherited()
          .forEach(parent -> found.add(new Alteration.Inherit(parent.name(), false)));
      if (told.parentStays()) {
        found.add(new Alteration.Detach(was.lineage().get(1)));
      }
      found.add(new Alteration.DropTable());
      return found;
    }
    if (was == null) {
      TableFacts nothing =
          new TableFacts(
              now.id(),
              List.of(now.name()),
              true,
              null,
              null,
              null,
              List.of(),
              List.of(),
              List.of(),
              List.of(),
              false);
      return new Differences(nothing, now).ofNewTable(told.hasRows());
    }
    return new Differences(was, now).ofChange(told);
  }

  private List<Alteration> ofNewTable(boolean hasRows) {
    found.addAll(TypeDifferences.of(was, now));
    found.add(new Alteration.CreateTable());
    TableFacts.Partitioning by = now.partitioning();
    if (by != null) {
      Alteration.PartitionBy.Strategy strategy =
          switch (by.strategy()) {
            case "l" -> Alteration.PartitionBy.Strategy.LIST;
            case "r" -> Alteration.PartitionBy.Strategy.RANGE;
            default -> Alteration.PartitionBy.Strategy.HASH;
          };
      found.add(
          new Alteration.PartitionBy(
              strategy, by.columns().contains(0) ? List.of() : now.names(by.columns())));
    }
    formulas(false);
    settings();
    now.key()
        .filter(
            key ->
                key.deferrable() || !key.columns().stream().sorted().toList().equals(key.columns()))
        .ifPresent(
            key -> found.add(new Alteration.SetKey(now.names(key.columns()), key.deferrable())));
    addedIndexes();
    attach();
    if (hasRows && by == null) {
      found.add(new Alteration.Rewritten());
    }
    return found;
  }

  private List<Alteration> ofChange(TableFacts.Told told) {
    if (!was.name().equals(now.name())) {
      found.add(new Alteration.RenameTable(was.name(), now.name()));
    }
    if (was.parent() != null && !was.parent().equals(now.parent())) {
      found.add(new Alteration.Detach(was.lineage().get(1)));
    }
    inheritance(was, now, false);
    found.addAll(TypeDifferences.of(was, now));
    lostIndexes();
    was.checks().stream()
        .filter(check -> !check.isAmong(now.checks()))
        .forEach(check -> found.add(new Alteration.DropCheck(check.text())));
    if (was.key().isPresent() && keyChanged()) {
      found.add(new Alteration.SetKey(List.of(), false));
    }
    columns();
    formulas(told.rewrites() != 0);
    settings();
    if (keyChanged()) {
      now.key()
          .ifPresent(
              key -> found.add(new Alteration.SetKey(now.names(key.columns()), key.deferrable())));
    }
    addedIndexes();
    attach();
    // While no pattern matched the table, the extract left its changes out.
    boolean returns = now.wanted() && !was.wanted() && !was.lineage().equals(now.lineage());
    if (returns
        || TypeDifferences.changeValues(found)
        || found.stream().anyMatch(each -> each instanceof Alteration.Generate g && g.replaces())
        || (told.hasRows() && changesValues(told.rewrites()))) {
      found.add(new Alteration.Rewritten());
    }
    return found;
  }

  /** A rewrite for any reason forgets which value an added column gave the old rows. */
  private boolean changesValues(int rewrites) {
    List<Alteration.RetypeColumn> retyped =
        found.stream()
            .filter(Alteration.RetypeColumn.class::isInstance)
            .map(Alteration.RetypeColumn.class::cast)
            .toList();
    return rewrites == REWRITTEN_WITH_USING
        || found.stream().anyMatch(Alteration.AddColumn.class::isInstance)
        || ((rewrites & REWRITTEN_FOR_A_TYPE) != 0
            && (retyped.isEmpty()
                || !retyped.stream()
                    .allMatch(each -> widens(each.was().type(), each.column().type()))));
  }

  /** Whether every engine converts these to the same values, whatever the session's settings. */
  private static boolean widens(DataType from, DataType to) {
    boolean whole =
        EnumSet.of(DataType.Kind.INT16, DataType.Kind.INT32, DataType.Kind.INT64)
            .contains(from.kind());
    boolean anyScale = to.scale() == DataType.UNSIZED;
    return switch (to.kind()) {
      case INT16, INT32, INT64 -> whole;
      case DECIMAL ->
          whole
              ? anyScale || to.scale() >= 0
              : from.kind() == DataType.Kind.DECIMAL
                  && (anyScale || (from.scale() != DataType.UNSIZED && to.scale() >= from.scale()));
      case TEXT -> whole;
      default -> false;
    };
  }

  private void columns() {
    Map<String, String> survivors = new LinkedHashMap<>();
    for (TableFacts.Attribute old : was.columns()) {
      now.column(old.number()).ifPresent(column -> survivors.put(old.name(), column.name()));
    }
    SchemaDiff diff =
        new SchemaDiff(
            was.table(),
            now.table(),
            survivors,
            (old, field) -> was.column(old.name()).hasTypeOf(now.column(field.name())));
    found.addAll(diff.drops());
    found.addAll(diff.renames());
    found.addAll(diff.types(name -> now.column(name).missing()));
  }

  /**
   * A rename changes how a formula is printed too. It rewrites nothing, but neither does a virtual
   * column's new formula.
   */
  private void formulas(boolean rewritten) {
    boolean renamed =
        found.stream()
            .anyMatch(
                each ->
                    each instanceof Alteration.RenameColumn
                        || each instanceof Alteration.RenameLabel
                        || each instanceof Alteration.OfAttribute);
    for (TableFacts.Attribute column : now.columns()) {
      TableFacts.Attribute old = was.column(column.number()).orElse(null);
      if (column.formula() != null
          && (old == null
              || ((rewritten || (column.virtual() && !renamed))
                  && old.declared() == column.declared()
                  && !column.formula().equals(old.formula())))) {
        found.add(now.generation(column, old != null));
      }
    }
  }

  private void settings() {
    if (now.rowSecurity() != was.rowSecurity()) {
      found.add(new Alteration.SetRowSecurity(now.rowSecurity()));
    }
    for (TableFacts.Attribute column : now.columns()) {
      Optional<TableFacts.Attribute> old = was.column(column.number());
      Alteration.SetDefault value = PrintedValues.asDefault(column.name(), column.expression());
      boolean retyped = old.filter(it -> it.declared() != column.declared()).isPresent();
      if ((retyped && value.kind() == Alteration.SetDefault.Kind.CONSTANT)
          || !value.equals(
              PrintedValues.asDefault(
                  column.name(), old.map(TableFacts.Attribute::expression).orElse(null)))) {
        found.add(value);
      }
      // A target drops NOT NULL from the column and its domain alike.
      boolean takesNull = !column.notNull() && !column.required();
      if (column.notNull()
          ? old.filter(TableFacts.Attribute::notNull).isEmpty()
          : takesNull && old.filter(it -> it.notNull() || it.required()).isPresent()) {
        found.add(new Alteration.SetNotNull(column.name(), column.notNull()));
      }
      if (old.map(it -> hasOtherCollation(it, column)).orElse(column.collated())) {
        found.add(new Alteration.SetCollation(column.name(), column.collation()));
      }
    }
  }

  /** A new type loses the collation. An earlier release told only whether there was one. */
  private static boolean hasOtherCollation(TableFacts.Attribute old, TableFacts.Attribute column) {
    return old.collated() != column.collated()
        || (column.collated()
            && (!old.hasTypeOf(column)
                || (old.collation() != null && !old.collation().equals(column.collation()))));
  }

  private boolean keyChanged() {
    Function<TableFacts.Index, List<Object>> essence =
        key -> List.of(key.columns(), key.deferrable());
    return !was.key().map(essence).equals(now.key().map(essence));
  }

  private void lostIndexes() {
    for (TableFacts.Index old : ownIndexes(was)) {
      Optional<TableFacts.Index> kept = counterpart(old, now);
      if (kept.isEmpty()) {
        found.add(new Alteration.DropIndex(described(old, was)));
      } else if (!kept.get().name().equals(old.name())) {
        found.add(new Alteration.RenameIndex(old.name(), kept.get().name()));
      }
    }
  }

  private void addedIndexes() {
    ownIndexes(now).stream()
        .filter(index -> counterpart(index, was).isEmpty())
        .forEach(index -> found.add(described(index, now)));
  }

  private static List<TableFacts.Index> ownIndexes(TableFacts table) {
    return table.indexes().stream()
        .filter(index -> !index.primary() && !index.inherited())
        .toList();
  }

  private static Optional<TableFacts.Index> counterpart(TableFacts.Index index, TableFacts table) {
    return table.indexes().stream()
        .filter(other -> other.id() == index.id() || other.isLike(index))
        .findFirst();
  }

  private static Alteration.AddIndex described(TableFacts.Index index, TableFacts table) {
    List<Alteration.AddIndex.Part> parts = new ArrayList<>();
    for (int i = 0; i < index.columns().size(); i++) {
      int option = index.options().get(i);
      table
          .column(index.columns().get(i))
          .ifPresent(
              column ->
                  parts.add(
                      new Alteration.AddIndex.Part(
                          column.name(), (option & 1) != 0, (option & 2) != 0)));
    }
    return new Alteration.AddIndex(
        index.name(), index.unique(), index.method(), parts, index.plain());
  }

  private void inheritance(TableFacts with, TableFacts without, boolean inherits) {
    with.inherited().stream()
        .filter(
            parent -> without.inherited().stream().noneMatch(other -> other.id() == parent.id()))
        .forEach(parent -> found.add(new Alteration.Inherit(parent.name(), inherits)));
  }

  private void attach() {
    inheritance(now, was, true);
    if (now.parent() != null && !now.parent().equals(was.parent())) {
      found.add(
          new Alteration.Attach(
              now.lineage().get(1), PrintedValues.asBound(requireNonNull(now.bound()))));
    }
  }
}
