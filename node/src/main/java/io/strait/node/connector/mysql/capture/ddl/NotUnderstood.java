package io.strait.node.connector.mysql.capture.ddl;

/** The parser cannot tell what a statement, or a part of one, means. */
public final class NotUnderstood extends RuntimeException {
  /** The text is a noun phrase, such as "the type xmltype". */
  public NotUnderstood(String what) {
    super(what, null, false, false);
  }
}
