package io.strait.node.transform;

import static java.util.stream.Collectors.toSet;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.rules.Shaping;
import io.strait.node.expression.Compiler;
import io.strait.node.expression.Context;
import io.strait.node.expression.Evaluator;
import io.strait.node.expression.Value;
import io.strait.node.problem.Code;
import io.strait.node.types.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * COLMAP and KEYCOLS, compiled for one table: the layout of the mapped rows, and how each is made.
 */
final class ColumnMapping {
  /**
   * What fills one column.
   *
   * @param copied the source column that it is a copy of, or -1
   * @param reads the source columns that it depends on; null if it depends on more than the row
   */
  private record Item(
      Column column, int copied, @Nullable Evaluator value, @Nullable BitSet reads) {}

  private final TableDefinition source;
  private final TableName target;
  private final List<Item> items = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();
  private final TableDefinition output;
  private final boolean findsRows;

  /** The source's rows are in text form. With no shape, the target takes any columns. */
  ColumnMapping(
      TableDefinition source,
      Shaping shaping,
      TableName target,
      @Nullable TargetShape shape,
      Compiler compiler) {
    this.source = source;
    this.target = target;
    Shaping.ColumnMap map = shaping.columns();
    if (map == null || map.useDefaults()) {
      addDefaults(map == null ? null : shape);
    }
    if (map != null) {
      map.items().forEach(item -> assign(item, shape, compiler));
    }
    Set<Integer> finding = identifying(shaping.keyColumns(), shape);
    findsRows = !finding.isEmpty();
    List<Column> columns =
        IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i).column().identifying(finding.contains(i)))
            .toList();
    List<String> key =
        shaping.keyColumns().isEmpty()
            ? keyOfSource()
            : shaping.keyColumns().stream()
                .map(name -> columns.get(ColumnNames.indexOf(name, columns, target)).name())
                .toList();
    output =
        source
            .with(columns, key)
            .withUnlogged(
                source.unlogged().stream()
                    .filter(
                        name ->
                            (map == null || map.useDefaults())
                                && ColumnNames.find(NamePattern.exactly(name), columns).isEmpty())
                    .toList());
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

  TableDefinition output() {
    return output;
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
   * A value that is MISSING is absent. So is an INVALID one, in an image that only finds the row.
   */
  Row map(Context context, boolean written) {
    Entry.RowChange change = context.change();
    Row image = imageOf(change, context.image());
    int[] fields = new int[source.columns().size()];
    for (int column = 0, field = image.start();
        column < fields.length;
        column++, field = image.next(field)) {
      fields[column] = field;
    }
    boolean onlyKeyKnown =
        context.image() == Context.Image.BEFORE
            && change.before() == null
            && change.operation() == Entry.Operation.UPDATE;
    RowBuilder row = new RowBuilder(image.size());
    for (Item item : items) {
      if (item.value() != null) {
        add(item, item.value().evaluate(context), written, row);
      } else if (onlyKeyKnown && !source.columns().get(item.copied()).identifying()) {
        row.mark(Row.ABSENT);
      } else {
        row.copy(image, fields[item.copied()]);
      }
    }
    return row.build();
  }

  /** The image by which the target's row is found. */
  Row identity(Context context) {
    Row row = map(context, false);
    if (!findsRows) {
      throw new RowError(
          Code.BEFORE_IMAGE_MISSING,
          0,
          "",
          "no mapped columns are known to identify the target's row; name them with KEYCOLS");
    }
    int field = row.start();
    for (Column column : output.columns()) {
      if (column.identifying() && row.lengthAt(field) == Row.ABSENT) {
        throw new RowError(
            Code.BEFORE_IMAGE_MISSING,
            0,
            "",
            "the earlier value of key column "
                + TableName.readable(column.name())
                + " is missing; ADD TRANDATA makes the source log it");
      }
      field = row.next(field);
    }
    return row;
  }

  private static Row imageOf(Entry.RowChange change, Context.Image image) {
    return image == Context.Image.BEFORE || change.after() == null
        ? change.identity()
        : Images.wholeAfter(change);
  }

  private static void add(Item item, Value value, boolean written, RowBuilder row) {
    if (value.state() == Value.State.PRESENT) {
      row.text(value.text());
    } else if (value.state() == Value.State.INVALID && written) {
      throw RowError.of(
          "the value for column "
              + TableName.readable(item.column().name())
              + " is invalid: "
              + value.reason());
    } else {
      row.mark(value.state() == Value.State.NULL ? Row.NULL : Row.ABSENT);
    }
  }

  private void addDefaults(@Nullable TargetShape shape) {
    for (int index = 0; index < source.columns().size(); index++) {
      Column column = source.columns().get(index);
      if (shape == null) {
        items.add(copy(column, index));
        continue;
      }
      OptionalInt found = counterpart(column, shape);
      if (found.isEmpty()) {
        leftOut.add(column.name());
      } else if (!shape.columns().get(found.getAsInt()).generated()) {
        items.add(copy(column.named(shape.columns().get(found.getAsInt()).name()), index));
      }
    }
  }

  /** One in another letter case counts unless it is another source column's own. */
  private OptionalInt counterpart(Column column, TargetShape shape) {
    return ColumnNames.counterpart(column.name(), shape.columns()).stream()
        .filter(
            i -> {
              String name = shape.columns().get(i).name();
              return name.equals(column.name())
                  || source.columns().stream().noneMatch(other -> other.name().equals(name));
            })
        .findFirst();
  }

  private void assign(
      Shaping.Assignment assignment, @Nullable TargetShape shape, Compiler compiler) {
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

  /**
   * KEYCOLS; or the target's key, if before images give it; or else all that they give, provided
   * that this leaves out nothing that tells the source's rows apart.
   */
  private Set<Integer> identifying(List<NamePattern> keyColumns, @Nullable TargetShape shape) {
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

  private boolean isWithin(int item, BitSet logged) {
    BitSet reads = items.get(item).reads();
    return reads != null && reads.stream().allMatch(logged::get);
  }

  private List<String> keyOfSource() {
    List<String> key =
        source.key().stream()
            .flatMap(
                name ->
                    items.stream().filter(item -> item.copied() == indexInSource(name)).limit(1))
            .map(item -> item.column().name())
            .toList();
    return key.size() == source.key().size() ? key : List.of();
  }

  private int indexInSource(String name) {
    return ColumnNames.indexOf(NamePattern.exactly(name), source.columns(), source.name());
  }

  private List<Column> columns() {
    return items.stream().map(Item::column).toList();
  }
}
