package io.strait.node.spi.capture;

import io.strait.config.rules.Origins;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.SchemaDiff;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a source besides its log. A capture is one registration with it: what makes the
 * database keep its log, for which tables. An extract that is added again has a new one.
 */
public interface SourceDatabase extends AutoCloseable {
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

  /** The product and its version. */
  String describe();

  /** Names this database of this running server. */
  String instance();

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

  /**
   * The selected tables as they stand at one commit, with no capture. Its snapshot position is 0 if
   * the login or the server cannot tie it to the log.
   */
  Snapshot snapshot(Selection selection);

  /**
   * The same where no snapshot position is wanted, which on some servers would wait for open
   * transactions.
   */
  default Snapshot view(Selection selection) {
    return snapshot(selection);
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

  SqlIdiom idiom();

  /** All that stands in the way of capturing and loading these tables. Changes nothing. */
  List<Finding> check(List<TableName> tables, boolean needsNewCapture);

  /** Makes the log carry whole before images of the tables, and returns their names. */
  List<TableName> logWholeRows(Selection selection);

  /** Those of the tables whose whole before images the log carries: on most engines, all. */
  default List<TableName> withWholeRows(Selection selection) {
    return tables(selection).stream().map(Candidate::name).toList();
  }

  /**
   * Makes the database keep its log from now on, and returns that position. With no selection yet,
   * it is kept for every table that can be captured as it is. What an earlier, broken-off call left
   * is replaced.
   */
  Position register(String capture, @Nullable Selection selection, Consumer<String> notes);

  /** Empty unless a capture can also begin in the source's past. */
  default Optional<Rewindable> rewindable() {
    return Optional.empty();
  }

  /**
   * To be called before reading. Returns false if the log never says who made a transaction, and
   * fails if it cannot tell these apart.
   *
   * @param excludedUsers by name or number, as written
   */
  default boolean takeOnly(Origins origins, List<String> excludedUsers) {
    return false;
  }

  /** Removes all that {@link #register} made. */
  void unregister(String capture);

  /**
   * Brings the captured tables into line with the selection. Each one that joins is announced in
   * the log, as a {@link Entry.SchemaChange}. Safe beside a running extract. Returns false if a
   * table was too busy to join this time.
   */
  boolean align(String capture, Selection selection, Consumer<String> notes);

  /** How often a running extract calls {@link #align}, at most. */
  default Duration alignsEvery() {
    return Duration.ofSeconds(5);
  }

  /** Ends the sessions of this process's earlier runs, or fails if there is a later one. */
  void fence();

  /**
   * Reads the log after a position that the trail holds. Fails if the log no longer has all that
   * follows it, or is no longer the same log.
   */
  Source read(String capture, Position resume);

  /** The captured tables as they are now. */
  List<TableDefinition> captured(String capture);

  /** Those of these tables that still exist, as they stand at one commit. */
  Snapshot snapshot(String capture, Set<Long> sourceIds);

  /**
   * Sends a {@link Entry.Barrier} through the log. Positions from the result on cover all before.
   */
  long barrier(String capture);

  /** How much log the capture makes the database keep. */
  long retainedBytes(String capture);

  /** Says so, with the remedy, if any login can tag its transactions as a replicat does. */
  default Optional<String> tagWarning() {
    return Optional.empty();
  }

  @Override
  void close();
}
