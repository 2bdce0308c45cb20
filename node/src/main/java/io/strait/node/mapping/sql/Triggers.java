package io.strait.node.mapping.sql;

import io.strait.node.mapping.sql.Relation.Field;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One mapping's triggers. They note changes in the writer's own transaction, so a note is visible
 * exactly when its change is.
 */
public interface Triggers {
  /**
   * 1 in a note that stands for any change to its table, and NULL in one that has a row's values.
   */
  String WHOLE = "strait_whole";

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

  /** From now on {@link #await} hears of notes. */
  default void listen() {}

  /** Makes {@link #await} return in another session, once this one commits. */
  default void wake() {}

  /**
   * Outside a transaction. Returns when there may be notes, or else within about a second.
   *
   * @param anyNotes looks, for an engine that cannot say when
   */
  void await(BooleanSupplier anyNotes) throws InterruptedException;

  /** Begins a transaction in which a note that is deleted is never newer than what is read next. */
  void begin(List<Watch> watches);

  /** From here to the commit, every statement sees the tables and their notes in one state. */
  default void holdStill() {}

  /** After the commit that has deleted so many notes. */
  default void tidy(List<Watch> watches, long deleted) {}
}
