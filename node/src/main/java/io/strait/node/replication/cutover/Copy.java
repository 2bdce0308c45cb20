package io.strait.node.replication.cutover;

import io.strait.persistence.change.TableName;

/**
 * A source table, or a partitioned one above it, and the target's table that it feeds.
 *
 * @param target as the target's catalog spells it
 * @param whole whether the target's table stands for just this one, and not for one above it
 * @param exact whether the target has just the source's rows, in the same columns
 */
record Copy(TableName source, TableName target, boolean whole, boolean exact) {}
