package io.strait.node.replication.cutover;

/** A pipeline from the target to the source, which takes over with no load. */
public interface ReverseReplication {
  /** Fails if either end is unfit for its new role. Changes nothing. */
  void check(Reversal reversal);

  /** Makes the target keep its log from now on, in place of what an earlier attempt set up. */
  void register(Reversal reversal);

  /** Removes what {@link #register} made, so that the target holds no log for nothing. */
  void discard();
}
