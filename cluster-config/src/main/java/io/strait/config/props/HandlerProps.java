package io.strait.config.props;

/** What a replicat's {@code .props} file says of its one handler. */
public sealed interface HandlerProps permits FileProps, KafkaProps, IcebergProps {
  /** Whether it keeps the current rows of its tables, and not their changes. */
  default boolean holdsRows() {
    return false;
  }
}
