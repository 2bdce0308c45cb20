package io.strait.node.support.memory;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;

/** The largest row that a node takes. Several copies of a row are in memory on its way through. */
public final class RowLimit {
  public static final long BYTES = Math.min(Runtime.getRuntime().maxMemory() / 10, 512L << 20);

  public static Fault exceededBy(String table) {
    return new Fault(
        Code.ROW_TOO_LARGE,
        "A row of " + table + " is larger than this node's limit of " + (BYTES >> 20) + " MiB.",
        "The limit is a tenth of the heap, up to 512 MiB: give the nodes a larger -Xmx in"
            + " JAVA_OPTS, then START the process.");
  }

  private RowLimit() {}
}
