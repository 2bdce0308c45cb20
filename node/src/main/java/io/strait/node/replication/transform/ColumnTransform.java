package io.strait.node.replication.transform;

import io.strait.config.names.NamePattern;
import io.strait.config.rules.Shaping;
import io.strait.node.replication.transform.expression.Compiler;
import io.strait.node.replication.transform.expression.Context;
import io.strait.node.replication.transform.expression.Value;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.value.Images;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * COLMAP and KEYCOLS, compiled for one table: the layout of the mapped rows, and how each is made.
 */
final class ColumnTransform {

  private final TableDefinition source;
  private final MappedColumns layout;
  private final List<MappedColumns.Item> items;
  private final TableDefinition output;
  private final boolean findsRows;

  /** The source's rows are in text form. With no shape, the target takes any columns. */
  ColumnTransform(
      TableDefinition source,
      Shaping shaping,
      TableName target,
      @Nullable Table shape,
      Compiler compiler) {
    this.source = source;
    Shaping.ColumnMap map = shaping.columns();
    layout = new MappedColumns(source, map, target, shape, compiler);
    items = layout.items();
    Set<Integer> finding = layout.identifying(shaping.keyColumns(), shape);
    findsRows = !finding.isEmpty();
    List<Column> columns =
        IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i).column().identifying(finding.contains(i)))
            .toList();
    List<String> key =
        shaping.keyColumns().isEmpty()
            ? layout.keyOfSource()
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

  TableDefinition output() {
    return output;
  }

  MappedColumns layout() {
    return layout;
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
    for (MappedColumns.Item item : items) {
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

  private static void add(MappedColumns.Item item, Value value, boolean written, RowBuilder row) {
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
}
