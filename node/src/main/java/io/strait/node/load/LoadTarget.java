package io.strait.node.load;

import io.strait.node.apply.TableState;
import io.strait.node.apply.TableWriter;
import io.strait.node.transform.TargetNames;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A session that loads a target under a replicat's claim. Its commits are fenced like any other.
 */
public interface LoadTarget extends AutoCloseable {
  /** A further session under the same claim. */
  LoadTarget another();

  List<TableState> tableStates();

  TargetNames names();

  TableWriter open(TableDefinition source, TableName table, @Nullable TableDefinition earlier);

  boolean isEmpty(TableName table);

  void truncate(List<TableName> tables);

  /** The tables that this one refers to, if the target will check that during the load. */
  Set<TableName> mustBeLoadedBefore(TableName table);

  /** Builds the keys and indexes that were put off until the table's rows were in. */
  void finishTable(TableName table);

  void forget(List<TableState> states);

  void markLoaded(String loadedFor);

  void commitLoad(List<TableState> states);

  void rollback();

  @Override
  void close();
}
