package io.strait.node.apply;

import io.strait.persistence.change.TableDefinition;
import java.util.Optional;

/** How a replicat gets the rows that its trail lacks. */
public interface Loading {
  /** Whether the source of this capture is within reach. */
  boolean reaches(String capture);

  /** The capture of which every mapped table is to be loaded, and not only one that joins. */
  Optional<String> loadsAllOf();

  default boolean loadsAll(String capture) {
    return loadsAllOf().filter(capture::equals).isPresent();
  }

  /** Whether this is an earlier capture, whose changes the load makes void. */
  default boolean supersedes(String capture) {
    return loadsAllOf().isPresent() && !loadsAll(capture);
  }

  /** Loads every mapped table that has not been, unless that is known to be done. */
  void loadMissing(String loadedFor) throws InterruptedException;

  /** Loads a table that the trail has come to at this position, or records that it is gone. */
  void load(TableDefinition table, long csn) throws InterruptedException;
}
