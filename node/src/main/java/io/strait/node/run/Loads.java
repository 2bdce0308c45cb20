package io.strait.node.run;

import io.strait.node.database.Owner;
import io.strait.persistence.change.Position;
import io.strait.persistence.trail.Batch;

/**
 * How a one-off load lies in a trail: an empty event that opens it, then one transaction of
 * inserts. Only the event that ends that transaction has a position above 0. A load that breaks off
 * is aborted and sent again from a new snapshot, so a target gets all of it once, or none.
 */
public final class Loads {
  private static final String CAPTURE = "load ";
  private static final String APPENDED = "appended";
  private static final String DIRECT_TRAIL = "rmttask/";

  /** Stands for the capture in the events of one run of an extract task. */
  public static String name(Owner owner, long order) {
    return CAPTURE + owner.cluster() + " " + owner.process() + " " + order;
  }

  public static boolean isLoad(String capture) {
    return capture.startsWith(CAPTURE);
  }

  /** A load that is appended belongs to one file with the load before it. */
  public static Batch opening(String load, boolean appended) {
    return Batch.empty(Batch.Kind.WHOLE, load, new Position(0, appended ? APPENDED : ""));
  }

  public static boolean isAppended(Batch opening) {
    return opening.position().detail().equals(APPENDED);
  }

  public static boolean opens(Batch batch) {
    return batch.kind() == Batch.Kind.WHOLE && batch.position().csn() == 0;
  }

  /** The trail through which RMTTASK feeds a replicat. It keeps only what is on its way. */
  public static String directTrail(String replicat) {
    return DIRECT_TRAIL + replicat;
  }

  public static boolean isDirect(String trail) {
    return trail.startsWith(DIRECT_TRAIL);
  }

  public static String replicatOf(String directTrail) {
    return directTrail.substring(DIRECT_TRAIL.length());
  }

  private Loads() {}
}
