package io.strait.node.connector.iceberg;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.handler.ValueType;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table's columns follow the source's. An alteration can be told once for each partition,
 * so one that the table has had changes nothing. Only the source's own DROP takes values away.
 */
final class TableColumns {
  private final Table table;
  private final Consumer<String> remarks;

  TableColumns(Table table, Consumer<String> remarks) {
    this.table = table;
    this.remarks = remarks;
  }

  static Type.PrimitiveType typeOf(DataType type) {
    return switch (ValueType.of(type)) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.size(), type.scale());
      case STRING -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case DATE -> Types.DateType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case INSTANT -> Types.TimestampType.withZone();
    };
  }

  /** A table with no rows gets exactly the source's columns. Any other need only hold them. */
  boolean fit(TableDefinition source, boolean empty) {
    return (!empty || table.schema().columns().size() == source.columns().size())
        && source.columns().stream().allMatch(column -> fits(column, empty));
  }

  /** {@code fill} gives the rows that are there their value of a new column. */
  void follow(Alteration alteration, BiConsumer<Column, String> fill) {
    if (alteration instanceof Alteration.RenameColumn rename && field(rename.name()) != null) {
      if (field(rename.to()) != null) {
        setAside(rename.to());
      }
      table.updateSchema().renameColumn(rename.name(), rename.to()).commit();
    } else if (Catalogs.keepsHistory(table.properties())) {
      return;
    } else if (alteration instanceof Alteration.DropColumn drop && field(drop.name()) != null) {
      table.updateSchema().deleteColumn(drop.name()).commit();
    } else if (alteration instanceof Alteration.AddColumn add && field(add.name()) == null) {
      table.updateSchema().addColumn(null, add.name(), typeOf(add.column().type())).commit();
      if (add.oldRows() != null) {
        try {
          var unused = ValueType.of(add.column().type()).parse(add.oldRows(), add.column().type());
        } catch (IllegalArgumentException unfit) {
          remarks.accept(
              "cannot hold "
                  + add.oldRows()
                  + ", so its earlier rows have NULL in column "
                  + add.name()
                  + ".");
          return;
        }
        fill.accept(add.column(), add.oldRows());
      }
    }
  }

  void conform(TableDefinition source, boolean empty) {
    if (fit(source, empty)) {
      return;
    }
    Set<String> names = source.columns().stream().map(Column::name).collect(toSet());
    for (Column column : source.columns()) {
      Types.NestedField field = field(column.name());
      if (field != null && !fits(column, empty) && !widensTo(field, column)) {
        if (empty) {
          names.remove(column.name());
        } else {
          setAside(column.name());
        }
      }
    }
    UpdateSchema update = table.updateSchema();
    for (Types.NestedField field : table.schema().columns()) {
      if (empty && !names.contains(field.name())) {
        update.deleteColumn(field.name());
      }
    }
    for (Column column : source.columns()) {
      Types.NestedField field = field(column.name());
      if (field == null || !names.contains(column.name())) {
        update.addColumn(null, column.name(), typeOf(column.type()));
      } else if (widensTo(field, column)) {
        update.updateColumn(column.name(), typeOf(column.type()));
      }
    }
    update.commit();
    if (empty) {
      putInOrder(source.columns());
    }
  }

  private void putInOrder(List<Column> columns) {
    UpdateSchema update = table.updateSchema();
    for (int at = columns.size() - 1; at >= 0; at--) {
      update.moveFirst(columns.get(at).name());
    }
    update.commit();
  }

  /** A string holds the text of any value but bytes, which would become hexadecimal. */
  private boolean fits(Column column, boolean exactly) {
    Types.NestedField field = field(column.name());
    if (field == null) {
      return false;
    }
    Type held = field.type();
    Type wanted = typeOf(column.type());
    return exactly
        ? held.equals(wanted)
        : (held.typeId() == Type.TypeID.STRING && wanted.typeId() != Type.TypeID.BINARY)
            || (held.isPrimitiveType()
                && TypeUtil.isPromotionAllowed(wanted, held.asPrimitiveType()));
  }

  private static boolean widensTo(Types.NestedField field, Column column) {
    return TypeUtil.isPromotionAllowed(field.type(), typeOf(column.type()));
  }

  private void setAside(String name) {
    String free = name;
    for (int number = 1; field(free) != null; number++) {
      free = name + "_" + number;
    }
    table.updateSchema().renameColumn(name, free).commit();
    remarks.accept("keeps the earlier values of column " + name + " in " + free + ".");
  }

  private Types.@Nullable NestedField field(String name) {
    return table.schema().asStruct().field(name);
  }
}
