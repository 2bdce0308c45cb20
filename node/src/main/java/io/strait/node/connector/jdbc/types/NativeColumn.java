package io.strait.node.connector.jdbc.types;

import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;

/**
 * A column as the catalog of MySQL, Oracle or SQL Server describes it.
 *
 * @param type the bare name of its type, in lower case
 * @param declared the type with its sizes
 * @param size digits, characters or bytes; {@link DataType#UNSIZED} for no limit
 * @param bytes the most bytes of a text; {@link DataType#UNSIZED} for no limit
 * @param charset the engine's name for it; empty unless the column holds text
 * @param identity whether the database numbers it, and takes a value only with special leave
 * @param defaulted whether it is not NULL when an insert leaves it out
 */
public record NativeColumn(
    String name,
    String type,
    String declared,
    int size,
    int scale,
    int bytes,
    String charset,
    String collation,
    boolean notNull,
    boolean generated,
    boolean identity,
    boolean defaulted) {

  public DataType as(DataType.Kind kind) {
    return new DataType(kind, size, scale);
  }

  public Table.Field field(Storage storage, String declaredAs, boolean takesNoValue) {
    Column column = new Column(name, storage.type(), 0, -1, declared, false, takesNoValue);
    return new Table.Field(column, declaredAs, notNull, defaulted, "");
  }
}
