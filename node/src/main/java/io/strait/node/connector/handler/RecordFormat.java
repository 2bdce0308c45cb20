package io.strait.node.connector.handler;

/** Writes a change as one record. Used by one thread. */
public interface RecordFormat {
  /** Adds no line delimiter. After a {@link Rejection}, what it has written is of no use. */
  void write(Change change, Bytes out);
}
