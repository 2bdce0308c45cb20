package io.strait.node.replication.replicat;

/**
 * A change may remove a row from a table that a reload is merging into. Were it only held, it would
 * be lost with a reload that breaks off, since the next one deletes nothing there.
 */
public final class ReloadInTheWay extends RuntimeException {
  private final long csn;

  ReloadInTheWay(long csn) {
    super(null, null, false, false);
    this.csn = csn;
  }

  /** The commit number of the change's transaction. */
  long csn() {
    return csn;
  }
}
