package io.strait.node.replication.transform.expression;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an expression can read.
 *
 * @param change with its rows in text form
 * @param image which one a bare column reads, where the change has two
 * @param error why the row failed, in the MAP of an exceptions table
 * @param lookups what each SQLEXEC returned, by lower-case id and then lower-case column
 */
public record Context(
    Entry.RowChange change,
    Image image,
    Place place,
    @Nullable LastError error,
    Map<String, Map<String, Value>> lookups) {
  public enum Image {
    BEFORE,
    AFTER
  }
}
