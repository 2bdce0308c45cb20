package io.strait.node.replication.transform;

import static java.util.stream.Collectors.toSet;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.rules.ColumnMatches;
import io.strait.config.rules.Shaping;
import io.strait.node.replication.transform.expression.Compiler;
import io.strait.node.replication.transform.expression.Evaluator;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a COLMAP makes, and what fills each. */
final class MappedColumns {
  /**
   * What fills one column.
   *
   * @param copied the source column that it is a copy of, or -1
   * @param reads the source columns that it depends on; null if it depends on more than the row
   */
  record Item(Column column, int copied, @Nullable Evaluator value, @Nullable BitSet reads) {}

  private final TableDefinition source;
  private final TableName target;
  private final List<Item> items = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();

  MappedColumns(
      TableDefinition source,
      Shaping.@Nullable ColumnMap map,
      TableName target,
      @Nullable Table shape,
      Compiler compiler) {
    this.source = source;
    this.target = target;
    if (map == null || map.useDefaults()) {
      addDefaults(map == null ? null : shape, map == null ? ColumnMatches.NONE : map.matches());
    }
    if (map != null) {
      map.items().forEach(item -> assign(item, shape, compiler));
    }
    if (map != null && map.implied() && !leftOut.isEmpty()) {
      throw new Fault(
          Code.SCHEMA_CHANGED,
          "The target's %s has no column for %s of %s, by name or by COLMATCH."
              .formatted(target, Words.some(leftOut, "column"), source.name()),
          "Add them to the target, or a COLMATCH for them; to leave them out, give the MAP statement COLMAP (USEDEFAULTS). Then START the replicat.");
    }
  }

  List<Item> items() {
    return items;
  }

  /**
   * The columns whose values do not follow from the source's row, or only in a spelling of their
   * own.
   */
  Set<String> unknowable() {
    return items.stream()
        .filter(
            item ->
                item.reads() == null
                    || item.reads().stream()
                        .anyMatch(read -> source.columns().get(read).isComputed())
                    || (item.column().isComputed()
                        && Set.of(DataType.Kind.OTHER, DataType.Kind.INTERVAL)
                            .contains(item.column().type().kind())))
        .map(item -> item.column().name())
        .collect(toSet());
  }

  /** The source's columns that USEDEFAULTS found no place for, and no item reads. */
  List<String> leftOut() {
    return leftOut.stream()
        .filter(
            name ->
                items.stream()
                    .noneMatch(
                        item -> item.reads() == null || item.reads().get(indexInSource(name))))
        .toList();
  }

  /**
   * KEYCOLS; or the target's key, if before images give it; or else all that they give, provided
   * that this leaves out nothing that tells the source's rows apart.
   */
  Set<Integer> identifying(List<NamePattern> keyColumns, @Nullable Table shape) {
    if (!keyColumns.isEmpty()) {
      return keyColumns.stream()
          .map(name -> ColumnNames.indexOf(name, columns(), target))
          .collect(toSet());
    }
    BitSet logged = new BitSet();
    IntStream.range(0, source.columns().size())
        .filter(i -> source.columns().get(i).identifying())
        .forEach(logged::set);
    List<OptionalInt> key =
        shape == null
            ? List.of()
            : shape.key().stream()
                .map(name -> ColumnNames.find(new NamePattern(name, false), columns()))
                .toList();
    if (!key.isEmpty()
        && key.stream()
            .allMatch(
                i ->
                    i.isPresent()
                        && (items.get(i.getAsInt()).reads() == null
                            || isWithin(i.getAsInt(), logged)))) {
      return key.stream().map(OptionalInt::getAsInt).collect(toSet());
    }
    Set<Integer> given =
        IntStream.range(0, items.size()).filter(i -> isWithin(i, logged)).boxed().collect(toSet());
    boolean wholeRows = logged.cardinality() == source.columns().size();
    boolean keyIsCopied =
        logged.stream()
            .allMatch(column -> given.stream().anyMatch(i -> items.get(i).copied() == column));
    return wholeRows || keyIsCopied ? given : Set.of();
  }

  List<String> keyOfSource() {
    List<String> key =
        source.key().stream()
            .flatMap(
                name ->
                    items.stream().filter(item -> item.copied() == indexInSource(name)).limit(1))
            .map(item -> item.column().name())
            .toList();
    return key.size() == source.key().size() ? key : List.of();
  }

  private void addDefaults(@Nullable Table shape, ColumnMatches matches) {
    Map<String, Integer> filledBy = new HashMap<>();
    for (int index = 0; index < source.columns().size(); index++) {
      Column column = source.columns().get(index);
      if (shape == null) {
        items.add(copy(column, index));
        continue;
      }
      OptionalInt found = matched(column, shape, matches);
      if (found.isEmpty()) {
        leftOut.add(column.name());
      } else if (!shape.columns().get(found.getAsInt()).generated()) {
        String name = shape.columns().get(found.getAsInt()).name();
        Integer rival = filledBy.put(name, index);
        if (rival != null && !matches.equals(ColumnMatches.NONE)) {
          throw ambiguous(
              "Columns %s and %s of %s both match column %s of %s."
                  .formatted(
                      source.columns().get(rival).name(),
                      column.name(),
                      source.name(),
                      name,
                      target));
        }
        items.add(copy(column.named(name), index));
      }
    }
  }

  /** NAMES comes first, then the column's own name, then prefixes and suffixes. */
  private OptionalInt matched(Column column, Table shape, ColumnMatches matches) {
    OptionalInt named = only(column, shape, name -> matches.renames(column.name(), name));
    OptionalInt found = named.isPresent() ? named : counterpart(column, shape);
    return found.isPresent() || matches.equals(ColumnMatches.NONE)
        ? found
        : only(column, shape, name -> matches.areAlike(column.name(), name));
  }

  private OptionalInt only(Column column, Table shape, Predicate<String> fits) {
    int[] found =
        IntStream.range(0, shape.columns().size())
            .filter(i -> fits.test(shape.columns().get(i).name()))
            .toArray();
    if (found.length > 1) {
      throw ambiguous(
          "Column %s of %s matches several columns of %s."
              .formatted(column.name(), source.name(), target));
    }
    return IntStream.of(found).findFirst();
  }

  private static Fault ambiguous(String what) {
    return new Fault(
        Code.BAD_PARAMETERS,
        what,
        "Put COLMATCH RESET above this table's MAP statement, and give it a COLMAP; then START the replicat.");
  }

  /** One in another letter case counts unless it is another source column's own. */
  private OptionalInt counterpart(Column column, Table shape) {
    return ColumnNames.counterpart(column.name(), shape.columns()).stream()
        .filter(
            i -> {
              String name = shape.columns().get(i).name();
              return name.equals(column.name())
                  || source.columns().stream().noneMatch(other -> other.name().equals(name));
            })
        .findFirst();
  }

  private void assign(Shaping.Assignment assignment, @Nullable Table shape, Compiler compiler) {
    Column into =
        shape == null
            ? null
            : shape.columns().get(ColumnNames.indexOf(assignment.name(), shape.columns(), target));
    OptionalInt replaced =
        ColumnNames.find(
            into == null ? assignment.name() : NamePattern.exactly(into.name()), columns());
    String name =
        into != null
            ? into.name()
            : replaced.isPresent()
                ? columns().get(replaced.getAsInt()).name()
                : assignment.name().text();
    Expression expression = assignment.value();
    OptionalInt plain = compiler.plainColumn(expression);
    Item item;
    if (plain.isPresent()
        && (into == null || !isParsed(source.columns().get(plain.getAsInt()), into))) {
      item = copy(source.columns().get(plain.getAsInt()).named(name), plain.getAsInt());
    } else {
      Evaluator value = compiler.compile(expression, into == null ? null : into.type());
      item =
          new Item(
              Column.computed(name, into == null ? value.type() : into.type(), false),
              plain.orElse(-1),
              value,
              compiler.dependsOnRowOnly(expression) ? compiler.columnsRead(expression) : null);
    }
    if (replaced.isPresent()) {
      items.set(replaced.getAsInt(), item);
    } else {
      items.add(item);
    }
  }

  /**
   * Text that is assigned to another type is read as that type, and need not come back the same.
   */
  private static boolean isParsed(Column from, Column into) {
    Set<DataType.Kind> texts = Set.of(DataType.Kind.TEXT, DataType.Kind.CHAR);
    return texts.contains(from.type().kind()) && !texts.contains(into.type().kind());
  }

  private static Item copy(Column column, int index) {
    BitSet reads = new BitSet();
    reads.set(index);
    return new Item(column, index, null, reads);
  }

  private boolean isWithin(int item, BitSet logged) {
    BitSet reads = items.get(item).reads();
    return reads != null && reads.stream().allMatch(logged::get);
  }

  private int indexInSource(String name) {
    return ColumnNames.indexOf(NamePattern.exactly(name), source.columns(), source.name());
  }

  private List<Column> columns() {
    return items.stream().map(Item::column).toList();
  }
}
