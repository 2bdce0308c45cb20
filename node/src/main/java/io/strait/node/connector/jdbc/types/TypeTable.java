package io.strait.node.connector.jdbc.types;

import io.strait.persistence.change.Column;
import java.util.Collection;

/** The types that one engine gives to the columns of any source. */
public interface TypeTable {
  /**
   * How much space a column may take.
   *
   * @param keyBytes its share of a primary key that is too long otherwise; 0 for no such limit
   * @param crowded whether the row is too wide unless this column is stored apart
   */
  record Room(int keyBytes, boolean crowded) {
    public static final Room AMPLE = new Room(0, false);

    public boolean isBounded() {
      return keyBytes > 0;
    }
  }

  /** A type that holds every value of the column, and tells all different values apart. */
  NewType create(Column column, String sourceEngine, Room room);

  /** The most bytes in the key of an index. */
  int keyBytes();

  /** Whether a row of these types would be too wide. */
  default boolean isCrowded(Collection<NewType> row) {
    return false;
  }
}
