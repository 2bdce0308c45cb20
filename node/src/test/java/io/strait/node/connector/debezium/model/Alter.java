package io.strait.node.connector.debezium.model;

/**
 * A DDL statement, which commits by itself while no open transaction has touched its table.
 *
 * @param field the column that is added or dropped; the key for a truncate
 */
public record Alter(Kind kind, Shape before, Shape after, Shape.Field field) {
  public enum Kind {
    ADD_COLUMN,
    DROP_COLUMN,
    TRUNCATE
  }
}
