package io.strait.node.connector.mysql.capture.binlog;

import org.jspecify.annotations.Nullable;

/** The content of one group, from memory or from the server. */
public interface GroupEvents extends AutoCloseable {
  /** Null after the last. */
  @Nullable LogEvent next();

  @Override
  default void close() {}
}
