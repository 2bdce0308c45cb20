package io.strait.node.spi.apply;

import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a replicat writes. Nothing written is visible before {@link #commit}. */
public interface Target extends RowTarget, AutoCloseable {
  /**
   * What earlier runs left.
   *
   * @param loadedFor names the capture and parameters whose tables have all been loaded
   */
  record Claim(@Nullable Checkpoint checkpoint, String loadedFor) {}

  /** Fences every owner of a lower epoch, or fails if there is one of a higher. */
  Claim claim();

  /** With nothing written: fails if a later owner has made its claim, where that can be told. */
  default void requireClaim() {}

  List<TableState> tableStates();

  TargetNames names();

  boolean isEmpty(TableName table);

  /** The other replicats that have written the table, and have not been released. */
  List<Owner> otherWritersOf(TableName table);

  /**
   * Commits what was written together with its checkpoint and what was learnt of tables. Fails if
   * this owner was fenced, or a table is no longer what its writer was compiled for.
   */
  void commit(Checkpoint reached, List<TableState> learnt);

  /**
   * For a target whose commits become durable late: publishes what is due, or everything. It is
   * called after each commit, and about once a second while something committed is not durable.
   *
   * @return the checkpoint that a new owner would be given, if any
   */
  default @Nullable Checkpoint publish(Checkpoint committed, boolean everything) {
    return committed;
  }

  /**
   * Moves sequences on, in a way that no rollback undoes. One is set back only if it stands where
   * the source's did before. A value's columns say which is meant, or else its name does.
   *
   * @return those that the target has
   */
  default List<SequenceValue> follow(List<SequenceValue> values, Consumer<String> notes) {
    return List.of();
  }

  /**
   * Whether sequences here stand for that engine's auto-increments, and so must follow the rows'
   * keys.
   */
  default boolean countsKeysOf(String engine) {
    return false;
  }

  /** The column's highest value, if it has rows and a sequence of its own. */
  default OptionalLong highestCounted(SequenceValue.Use column) {
    return OptionalLong.empty();
  }

  /** Fails, with a fault that is retried at once, if a written table has been altered. */
  void checkWritersStillFit();

  @Override
  void close();
}
