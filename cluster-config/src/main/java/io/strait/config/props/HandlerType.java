package io.strait.config.props;

/** The handlers that are built. */
enum HandlerType {
  FILEWRITER,
  HDFS,
  KAFKA,
  ICEBERG
}
