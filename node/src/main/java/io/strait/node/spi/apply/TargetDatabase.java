package io.strait.node.spi.apply;

import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is asked of a target before a replicat writes it. */
public interface TargetDatabase extends AutoCloseable {
  /** Names this database of this running server. */
  String instance();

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

  /** All that have a claim here. */
  List<Owner> claimants();

  /**
   * Ends a replicat's claim, so that it no longer counts as a writer and can commit nothing. Its
   * checkpoint stays, for the day that it is added again.
   */
  void release(Owner replicat);

  /**
   * Creates what is missing of the source's tables, under the names that they map to; their keys
   * and indexes follow the load. Returns notes on what was made and left out.
   *
   * @param byOperator whether expressions and functions from the source may come along
   */
  List<String> create(SourceDatabase source, Map<TableName, TableName> tables, boolean byOperator);

  /** The same, for tables that have been described in the terms that all engines share. */
  List<String> create(List<Table> shapes, Map<TableName, TableName> tables, boolean byOperator);

  /**
   * As an operator's {@link #create}, but without some columns and whatever needs them.
   *
   * @param hidden by the source's tables and their ancestors
   */
  default List<String> createWithout(
      SourceDatabase source, Map<TableName, TableName> tables, Map<TableName, Set<String>> hidden) {
    return create(
        Table.allWithout(source.shapes(List.copyOf(tables.keySet())), hidden), tables, true);
  }

  void empty(List<TableName> tables);

  @Override
  void close();
}
