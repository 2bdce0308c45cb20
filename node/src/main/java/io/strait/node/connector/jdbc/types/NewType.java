package io.strait.node.connector.jdbc.types;

import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;

/**
 * The type that a target gives to a column that it creates.
 *
 * @param bytes the most that a value takes in an index, or {@link #UNBOUNDED}
 * @param caveat what the operator should know of it; empty for nothing
 */
public record NewType(String sql, int bytes, String caveat) {
  /** Of a type that no index takes whole. Sums of it do not overflow. */
  public static final int UNBOUNDED = 1 << 20;

  public static NewType of(String sql, int bytes) {
    return new NewType(sql, bytes, "");
  }

  /** The source's own type, which fits the source's own keys. */
  public static NewType sameAs(Column column) {
    return of(column.typeName(), 0);
  }

  public NewType but(String warning) {
    return new NewType(sql, bytes, warning);
  }

  public NewType inPlaceOfNumber() {
    return but("is text, since no number type of the target holds all its digits");
  }

  public NewType inPlaceOfTime() {
    return but("is text, since no time type of the target holds all the digits of its seconds");
  }

  public NewType boundedByKey(int size, String unit) {
    return but(
        "holds "
            + Words.count(size, unit)
            + ", the most that fit the key; a longer value will stop the replicat");
  }
}
