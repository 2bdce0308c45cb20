package io.strait.node.connector.mysql.capture.ddl;

import io.strait.persistence.change.Column;
import java.util.Map;

/**
 * A column of a source table.
 *
 * @param attributes what follows the type and NOT NULL, in the server's own SQL
 */
public record SourceColumn(
    String name,
    ColumnType type,
    boolean notNull,
    DefaultValue byDefault,
    boolean generated,
    boolean numbered,
    String attributes) {
  /** Of which nothing is known but what the log tells with its rows. */
  public static SourceColumn logged(String name, ColumnType type, boolean notNull) {
    return new SourceColumn(name, type, notNull, DefaultValue.NONE, false, false, "");
  }

  /** The log has whole before images, so every column identifies that keeps its value. */
  public Column column() {
    boolean varies = generated && new Formula(this).isVolatile();
    return new Column(
        name, type.dataType(), 0, varies ? Column.VOLATILE : -1, type.sql(), !varies, generated);
  }

  /** Once the columns that its formula reads have these new names. */
  SourceColumn reading(Map<String, String> names) {
    return generated
        ? new SourceColumn(
            name, type, notNull, byDefault, true, numbered, new Formula(this).renamed(names))
        : this;
  }

  boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }

  SourceColumn named(String other) {
    return new SourceColumn(other, type, notNull, byDefault, generated, numbered, attributes);
  }

  SourceColumn with(ColumnType other) {
    return new SourceColumn(name, other, notNull, byDefault, generated, numbered, attributes);
  }

  SourceColumn with(DefaultValue other) {
    return new SourceColumn(name, type, notNull, other, generated, numbered, attributes);
  }

  SourceColumn required() {
    return new SourceColumn(name, type, true, byDefault, generated, numbered, attributes);
  }
}
