package io.strait.node.warehouse.plan;

import io.strait.node.spi.sql.SqlDatabase;
import io.strait.persistence.store.RunStore.Counts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a plan's steps reach. Several threads use it at once. */
public interface Surroundings {
  /** A new session, on the plan's own database if no connection is named. */
  SqlDatabase open(@Nullable String connection);

  /** Its rows land once for each id, however often it is asked. */
  Counts runMapping(String mapping, Map<String, String> variables, String id);

  OtherProcesses others() throws InterruptedException;
}
