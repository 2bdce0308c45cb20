package io.strait.node.spi.capture;

/**
 * A question that a connector puts to a source of its own engine, which may lie at another site. It
 * is a record that {@link io.strait.node.spi.Connector#inquiries} lists, and holds no SQL.
 */
public interface Inquiry<A> {
  A answer(SourceDatabase source);

  /**
   * As much of the answer as another site may have. Throws {@link Disclosure#refusal} if it may
   * have none.
   */
  A narrow(A answer, Disclosure disclosure);
}
