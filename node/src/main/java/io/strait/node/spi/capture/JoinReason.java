package io.strait.node.spi.capture;

/** Why a table came to be captured after its extract began: an attribute of the announcement. */
public final class JoinReason {
  public static final String REASON = "reason";

  /** The parameters were changed. Its earlier rows are the operator's to copy. */
  public static final String BY_OPERATOR = "operator";

  /** It appeared on the source, and had no rows yet. */
  public static final String EMPTY = "empty";

  /** It appeared on the source, and may have rows that the trail lacks. */
  public static final String WITH_ROWS = "rows";

  private JoinReason() {}
}
