package io.strait.node.spi.capture;

import io.strait.config.rules.Origins;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a source besides its log. A capture is one registration with it: what makes the
 * database keep its log, for which tables. An extract that is added again has a new one.
 */
public interface SourceDatabase extends SourceView {

  /** The product and its version. */
  String describe();

  /** Names this database of this running server. */
  String instance();

  /**
   * The selected tables as they stand at one commit, with no capture. Its snapshot position is 0 if
   * the login or the server cannot tie it to the log.
   */
  Snapshot snapshot(Selection selection);

  /**
   * The same where no snapshot position is wanted, which on some servers would wait for open
   * transactions.
   */
  @Override
  default Snapshot view(Selection selection) {
    return snapshot(selection);
  }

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

  /** Empty if its sequences cannot be followed. */
  default Optional<SequenceReader> openSequences(String capture) {
    return Optional.empty();
  }

  @Override
  default List<SequenceReader.Listed> sequences(String capture) {
    try (SequenceReader reader = openSequences(capture).orElse(null)) {
      return reader == null ? List.of() : reader.list(schema -> true);
    }
  }

  @Override
  default List<SequenceValue> sequenceValues(String capture) {
    try (SequenceReader reader = openSequences(capture).orElse(null)) {
      return reader == null
          ? List.of()
          : reader
              .read(
                  reader.list(schema -> true).stream()
                      .filter(SequenceReader.Listed::readable)
                      .toList(),
                  true)
              .values();
    }
  }

  /** How much log the capture makes the database keep. */
  long retainedBytes(String capture);

  /** Says so, with the remedy, if any login can tag its transactions as a replicat does. */
  default Optional<String> tagWarning() {
    return Optional.empty();
  }

  @Override
  default <A> A ask(Inquiry<A> inquiry) {
    return inquiry.answer(this);
  }
}
