package io.strait.node.connector.postgres.schemacopy;

import io.strait.persistence.change.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source table and its place among the others.
 *
 * @param parents the table that it is a partition of, or those that it inherits from
 * @param bound as in {@code FOR VALUES ...} or {@code DEFAULT}, if it is a partition
 * @param partitionBounds the bounds of its own partitions, replicated or not
 * @param storageOptions as in {@code fillfactor='70'}
 */
record SourceTable(
    ObjectId id,
    TableName name,
    List<ObjectId> parents,
    @Nullable String bound,
    @Nullable String partitionKey,
    boolean keyHasExpression,
    List<String> partitionBounds,
    List<String> storageOptions,
    boolean identityIsWholeRow) {}
