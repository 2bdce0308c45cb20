package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.types.Storage;
import io.strait.persistence.change.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names the rows of a table that has no key, so that those which a search has found can be written.
 */
public interface RowAddresses {
  /** How an address is bound. */
  Storage TEXT = Storage.of(DataType.of(DataType.Kind.TEXT), java.sql.Types.VARCHAR);

  /**
   * The rows at one address that are to be written.
   *
   * @param wanted the places, among the images that were searched for, of those that it serves
   * @param present how many rows have that address
   */
  record Hit(String address, List<Integer> wanted, int present) {}

  /**
   * What one scan found.
   *
   * @param narrowing a cheap condition that all of these rows meet
   */
  record Scan(String address, BoundSql narrowing, List<Hit> hits) {
    /** The condition for the rows of a hit. */
    BoundSql at(Hit hit) {
      return new BoundSql("").add(narrowing).add(" and " + address + " = ?", TEXT, hit.address());
    }
  }

  /** The expression for a row's address, as text. Rows share one only if these columns agree. */
  String of(List<BoundColumn> match);

  /** How many values the condition of one scan may have. */
  int mostValues();

  int delete(Scan scan);

  /** The values are in the order of the images that were searched for. */
  int update(Scan scan, List<BoundColumn> set, List<@Nullable Object[]> values);
}
