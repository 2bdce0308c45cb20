package io.strait.node.replication.trail;

import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.event.Batch;
import java.util.Map;

/**
 * How a one-off load lies in a trail: an empty event that opens it, then one transaction of
 * inserts. Only the event that ends that transaction has a position above 0. A load that breaks off
 * is aborted and sent again from a new snapshot, so a target gets all of it once, or none.
 */
public final class OneOffLoads {
  private static final String CAPTURE = "load ";
  private static final String APPENDED = "appended";
  private static final String LISTED = "listed";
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

  /** The first event of a load's transaction has one for each table. Release 0.1.0 wrote none. */
  public static Entry listing(TableDefinition table) {
    return new Entry.SchemaChange(table, Entry.SchemaChange.JOINED, Map.of(LISTED, ""));
  }

  public static boolean isListing(Entry entry) {
    return entry instanceof Entry.SchemaChange change && change.attributes().containsKey(LISTED);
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

  private OneOffLoads() {}
}
