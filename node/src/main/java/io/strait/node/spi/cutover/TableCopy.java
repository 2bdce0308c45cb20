package io.strait.node.spi.cutover;

import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/**
 * A source table, or a partitioned one above it, and the target's table that it feeds.
 *
 * @param target as the target's catalog spells it
 * @param whole whether the target's table stands for just this one, and not for one above it
 * @param own whether nothing else writes the target's table
 * @param exact whether the target has just the source's rows, in the same columns
 * @param unchanged the source's columns whose values arrive as they are, under their own names
 */
public record TableCopy(
    TableName source,
    TableName target,
    boolean whole,
    boolean own,
    boolean exact,
    Set<String> unchanged) {
  /** The target's schema for what else a source's schema holds. */
  public static Optional<String> schemaFor(String sourceSchema, Collection<TableCopy> copies) {
    return copies.stream()
        .filter(copy -> copy.source().schema().equals(sourceSchema))
        .map(copy -> copy.target().schema())
        .findFirst();
  }
}
