package io.strait.node.replication.verify;

import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.TableName;
import io.strait.persistence.trail.TrailReader;

/** A replicat with its source, as a comparison needs them. */
public interface Replication {
  String capture();

  /** What the extract asks for, which may be more than it can capture. */
  Selection selection();

  TableMap map();

  Upstream upstream();

  /** {@code target} is one that {@link #openTargetToAsk} gave. */
  Ownership ownership(Target target);

  /**
   * In two-way replication, returns when the target's own changes to a table have reached the
   * source. Returns false at once if that cannot be known, or they do not flow.
   */
  boolean catchUpWayBack(TableName table, Target target) throws InterruptedException;

  /** Throws if a TABLE or MAP on the way names a table in full, and matches none. */
  void requireNamedTables();

  SourceView openSource();

  /** The target, to be read as a source is. */
  SourceView openTargetToRead();

  /** The target in the replicat's name, only to be asked. */
  TargetSessions openTargetToAsk();

  /** The target under a claim of its own, beside the replicat's. */
  TargetSessions openTargetToRepair();

  TrailReader openTrail();

  /**
   * Stays the same for as long as the same processes apply every change as it is, with no operator
   * in between.
   */
  String history();

  /** Whether changes flow. If not, the target may simply be behind. */
  boolean isRunning();

  /** Returns when all that the source has committed has been applied. */
  void catchUp() throws InterruptedException;

  /** The newest event of the trail. */
  long lastEvent();

  /** An event that has been applied, at least in part. */
  long appliedEvent();

  /** An event that nothing which was visible on the target before this call lies beyond. */
  long eventNotYetPassed() throws InterruptedException;
}
