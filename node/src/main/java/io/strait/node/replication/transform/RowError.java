package io.strait.node.replication.transform;

import io.strait.node.support.fault.Code;

/** A row that cannot be mapped. REPERROR can deal with it as with an error of the target's. */
public final class RowError extends RuntimeException {
  private final int number;
  private final String sqlState;
  private final Code code;

  public RowError(int number, String sqlState, String reason) {
    this(Code.MAPPING_FAILED, number, sqlState, reason);
  }

  RowError(Code code, int number, String sqlState, String reason) {
    super(reason, null, false, false);
    this.code = code;
    this.number = number;
    this.sqlState = sqlState;
  }

  static RowError of(String reason) {
    return new RowError(0, "", reason);
  }

  public Code code() {
    return code;
  }

  public int number() {
    return number;
  }

  public String sqlState() {
    return sqlState;
  }
}
