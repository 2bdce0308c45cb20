package io.strait.node.spi.capture;

import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.SchemaDiff;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Set;

/**
 * What loads, comparisons and cutovers read of a source. Where that lies at another site, they see
 * only what its pump sends, under the names that the trail has.
 */
public interface SourceView extends AutoCloseable {
  /** A table that could be captured, with the tables that it is a partition of. */
  record Candidate(List<TableName> lineage, boolean logged) {
    public Candidate(List<TableName> lineage) {
      this(lineage, true);
    }

    /** A wildcard passes over a table whose changes are in no log. */
    public boolean isAskedForBy(Selection selection) {
      return logged || selection.namesExactly(name());
    }

    public TableName name() {
      return lineage.get(0);
    }
  }

  /**
   * How another site's TABLE statements make tables differ from the source's own.
   *
   * @param reshaped those with other columns or another name
   * @param renamed those of them with another name
   * @param unpredictable those of which a row's values alone do not say if it is sent
   */
  record Departures(Set<TableName> reshaped, Set<TableName> renamed, Set<TableName> unpredictable) {
    public static final Departures NONE = new Departures(Set.of(), Set.of(), Set.of());
  }

  /** As in a {@link TableDefinition}. */
  String engine();

  List<Candidate> tables(Selection selection);

  /** Of the selected tables, and also of partitioned ones that have no partition yet. */
  default List<List<TableName>> lineages(Selection selection) {
    return tables(selection).stream().map(Candidate::lineage).toList();
  }

  /** The selected tables as they are now, with no capture. */
  List<TableDefinition> define(Selection selection);

  /** As {@link Snapshot#describe}, for the selected tables as they are now. */
  default List<Entry.Ddl> describe(Selection selection) {
    return define(selection).stream().map(SchemaDiff::creationOf).toList();
  }

  /** The tables as any engine can create them. */
  List<Table> shapes(List<TableName> tables);

  /** Those of the selected tables whose rows a foreign key changes with nothing in the log. */
  default List<TableName> withUnloggedCascades(Selection selection) {
    return List.of();
  }

  /**
   * What an application relies on in these tables and their schemas, besides columns and foreign
   * keys.
   */
  List<Rule> rules(Set<TableName> tables);

  /** The captured tables as they are now. */
  List<TableDefinition> captured(String capture);

  /** Those of these tables that still exist, as they stand at one commit. */
  Snapshot snapshot(String capture, Set<Long> sourceIds);

  /**
   * Sends a {@link Entry.Barrier} through the log. Positions from the result on cover all before.
   */
  long barrier(String capture);

  /** The selected tables as they stand at one commit, with no capture and no snapshot position. */
  Snapshot view(Selection selection);

  /** Those that a SEQUENCE statement can follow. */
  List<SequenceReader.Listed> sequences(String capture);

  /** Where those stand that can be read just now. */
  List<SequenceValue> sequenceValues(String capture);

  <A> A ask(Inquiry<A> inquiry);

  default Departures departures() {
    return Departures.NONE;
  }

  @Override
  void close();
}
