package io.strait.node.apply;

import io.strait.node.transform.TargetNames;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database that a replicat writes. Nothing written is visible before {@link #commit}. */
public interface Target extends AutoCloseable {
  /**
   * What earlier runs left.
   *
   * @param loadedFor names the capture and parameters whose tables have all been loaded
   */
  record Claim(@Nullable Checkpoint checkpoint, String loadedFor) {}

  /** Fences every owner of a lower epoch, or fails if there is one of a higher. */
  Claim claim();

  List<TableState> tableStates();

  TargetNames names();

  /**
   * Compiles the statements for one source table, or refuses a table that cannot take it exactly.
   *
   * @param earlier the source table as this target last knew it
   */
  TableWriter open(TableDefinition source, TableName table, @Nullable TableDefinition earlier);

  boolean isEmpty(TableName table);

  boolean isFedByAnotherProcess(TableName table);

  void truncate(List<TableName> tables);

  /** Marks the place to which {@link #undo} goes back, in place of an earlier mark. */
  void mark();

  void undo();

  /**
   * Commits what was written together with its checkpoint and what was learnt of tables. Fails if
   * this owner was fenced, or a table is no longer what its writer was compiled for.
   */
  void commit(Checkpoint reached, List<TableState> learnt);

  void rollback();

  /** Fails, with a fault that is retried at once, if a written table has been altered. */
  void checkWritersStillFit();

  @Override
  void close();
}
