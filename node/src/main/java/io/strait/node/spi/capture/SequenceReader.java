package io.strait.node.spi.capture;

import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.function.Predicate;

/** Reads a source's sequences, on a session of its own. It never waits long for a lock. */
public interface SequenceReader extends AutoCloseable {
  /** {@code readable} is whether the login may read its value. */
  record Listed(TableName name, List<SequenceValue.Use> uses, boolean readable) {
    public SequenceValue at(long number, boolean drawn) {
      return new SequenceValue(name, uses, number, drawn, number);
    }
  }

  /** Every transaction with a commit number below {@code csn} had drawn its numbers by then. */
  record Reading(long csn, List<SequenceValue> values) {}

  List<Listed> list(Predicate<String> schemas);

  /**
   * Leaves out one that has gone or is locked. Unless {@code thorough}, it may leave out one that
   * has given no number.
   */
  Reading read(List<Listed> sequences, boolean thorough);

  @Override
  void close();
}
