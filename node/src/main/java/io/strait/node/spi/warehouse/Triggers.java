package io.strait.node.spi.warehouse;

import io.strait.node.spi.table.Table.Field;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.List;

/**
 * One mapping's triggers. They note changes in the writer's own transaction, so a note is visible
 * exactly when its change is.
 */
public interface Triggers {
  /**
   * 1 in a note that stands for any change to its table, and NULL in one that has a row's values.
   */
  String WHOLE = "strait_whole";

  /** Raised when the triggers' text changes, so that those of an earlier release are replaced. */
  int VERSION = 2;

  /** Past so many notes of one table, it is as quick to compute everything. */
  int MOST_NOTES = 100_000;

  /**
   * A table whose changes are noted.
   *
   * @param fields what is noted of each old and new row; with none, every note is whole
   * @param notes the table that takes them
   * @param read whether the query or a check reads it, and not only a foreign key
   */
  record Watch(TableName table, List<Field> fields, TableName notes, boolean read) {}

  /** Commits the table of notes, and the triggers. */
  void add(Watch watch);

  /** Commits the removal of all, with their notes. */
  void removeAll();

  /**
   * Changes when these tables or views change in a way that no trigger notes, or lose a trigger.
   */
  String fingerprint(Collection<TableName> tables);

  /** Once, before the first pass. */
  default void prepare() {}

  /** Begins a transaction in which a note that is deleted is never newer than what is read next. */
  void begin(List<Watch> watches);

  /**
   * Until {@link #letGo}, every statement sees the tables and their notes in one state. False if
   * that cannot be had now.
   */
  default boolean holdStill() {
    return true;
  }

  /** Fails if the hold has not lasted. Does nothing if there is none. */
  default void letGo() {}

  /** After the commit that has deleted so many notes. */
  default void tidy(List<Watch> watches, long deleted) {}
}
