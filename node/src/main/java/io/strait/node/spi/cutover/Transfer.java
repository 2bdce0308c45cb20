package io.strait.node.spi.cutover;

/** Data of the application's that no log carries, so that a cutover has to copy it. */
public interface Transfer {
  String subject();

  /** Whether a second copy takes less time than the first, so that it pays to begin early. */
  boolean isIncremental();

  boolean isTargetEmpty();

  /**
   * Makes the target's equal to the source's. Without {@code mayReplace}, it fails where that would
   * destroy something.
   */
  void copy(boolean mayReplace);
}
