package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.apply.TableState;
import io.strait.persistence.change.TableName;

/**
 * How one target lays out the tables of the {@link CheckpointStore}. They are a stored format:
 * nodes of other versions read and write them too.
 */
public interface CheckpointTables {
  /** The two tables, and the columns that have different names on different targets. */
  record Names(
      String checkpoints,
      String states,
      String cluster,
      String process,
      String event,
      String definition) {}

  Names names();

  boolean exist();

  /** Outside any transaction. Another replicat may be doing the same. */
  void create();

  /** Outside any transaction. Only where that cannot cross another replicat's {@link #create}. */
  default void dropIfUnused() {}

  /** What a new row of the checkpoints has, besides its owner and claim. */
  ColumnValues newCheckpoint();

  /** With the owner and {@link #targetKey}, the primary key of a table's state. */
  ColumnValues sourceKey(TableState state);

  ColumnValues targetKey(TableName table);

  Object flag(boolean value);

  /** What lets the insert of a state replace the stored one. If empty, that is deleted first. */
  String upsertClause();
}
