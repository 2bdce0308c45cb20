package io.strait.node.spi.apply;

import io.strait.persistence.change.Column;
import java.util.List;
import java.util.Set;

/**
 * A target table, as far as a mapping must know it.
 *
 * @param key the columns of its primary key, or else of a unique key with no NULLs; empty for none
 * @param defaulted the columns that are not NULL when an insert leaves them out
 */
public record TargetShape(List<Column> columns, List<String> key, Set<String> defaulted) {}
