package io.strait.node.connector.debezium.model;

import java.util.List;
import java.util.Random;
import java.util.Set;

/** A scripted server, which is told each step of a {@link Workload} and logs it in its own way. */
public interface Server {
  /** The DDL that it takes on a captured table. */
  Set<Alter.Kind> alterations();

  /** Of an empty table, before the capture begins. */
  void create(Shape table);

  Transaction begin();

  /** Returns the commit number. */
  long alter(Alter statement);

  /**
   * The turn of whatever else befalls a server between two reads, such as an error or a clean-up.
   *
   * @param needed the extract will not ask again for what was committed before this
   */
  default void disturb(Random random, long needed) {}

  /** Several are open at once, and never write the same row. */
  interface Transaction {
    /** One statement on one table. In this order its rows never share a key. */
    void write(List<Write> statement);

    /** A rollback to a savepoint: the last writes that still stood, the newest first. */
    void undo(List<Write> undone);

    /** Returns the commit number, which is not below any earlier one. */
    long commit();

    /** With all writes that still stood, the newest first. */
    void rollBack(List<Write> undone);
  }
}
