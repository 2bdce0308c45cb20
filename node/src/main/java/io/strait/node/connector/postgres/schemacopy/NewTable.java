package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table to create.
 *
 * @param name on the target
 * @param parents the target tables that it becomes a partition or a child of, by source table
 * @param top the topmost new partitioned table above it, or else its own name
 * @param adopted it is a partition under a table that the target already had, and so takes columns,
 *     defaults, checks and indexes from that one
 */
record NewTable(
    SourceTable source,
    TableName name,
    @Nullable String partitionKey,
    Map<ObjectId, TableName> parents,
    TableName top,
    boolean adopted) {

  ObjectId id() {
    return source.id();
  }

  boolean partitioned() {
    return partitionKey != null;
  }

  String quoted() {
    return Quote.table(name);
  }

  /** The start of a statement that alters this table and no other. */
  String alterOnly() {
    return "ALTER TABLE ONLY " + quoted();
  }
}
