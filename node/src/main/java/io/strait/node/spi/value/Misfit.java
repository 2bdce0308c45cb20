package io.strait.node.spi.value;

/** A value that its column would round, cut or otherwise change. */
public final class Misfit extends RuntimeException {
  /** The reason does not quote the value. */
  public Misfit(String reason) {
    super(reason, null, false, false);
  }
}
