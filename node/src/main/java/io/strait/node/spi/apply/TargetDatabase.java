package io.strait.node.spi.apply;

import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/** What is asked of a target before a replicat writes it. */
public interface TargetDatabase extends AutoCloseable {
  /** Names this database of this running server. */
  String instance();

  /** As in a {@link TableDefinition}. */
  String engine();

  TargetNames names();

  /** Where the tables of a source's schema go, if not into a schema of the same name. */
  default Optional<String> schemaInPlaceOf(String sourceSchema) {
    return Optional.empty();
  }

  /** All that stands in the way of writing these tables. Changes nothing. */
  List<Finding> check(List<TableName> tables);

  boolean isEmpty(TableName table);

  /** What the replicat in whose name this is asked has recorded here. */
  List<TableState> tableStates();

  /** As {@link Target#otherWritersOf}. */
  List<Owner> otherWritersOf(TableName table);

  /** What the sessions of a process wait for just now. */
  default List<LockWait> lockWaits(Owner process) {
    return List.of();
  }

  /** All that have a claim here. */
  List<Owner> claimants();

  /**
   * Ends a replicat's claim, so that it no longer counts as a writer and can commit nothing. Its
   * checkpoint stays, for the day that it is added again.
   */
  void release(Owner replicat);

  /**
   * Creates what is missing of the source's tables; their keys and indexes follow the load. Returns
   * notes on what was made and left out.
   */
  default List<String> create(SourceView source, NewTables tables) {
    return create(source.shapes(List.copyOf(tables.names().keySet())), tables);
  }

  /** For tables that have been described in the terms that all engines share. */
  List<String> create(List<Table> shapes, NewTables tables);

  /** Removes all that the replicat in whose name this is asked has recorded here. */
  void forgetReplicat();

  void empty(List<TableName> tables);

  @Override
  void close();
}
