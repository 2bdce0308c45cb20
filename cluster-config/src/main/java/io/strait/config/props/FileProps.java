package io.strait.config.props;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The {@code filewriter} and {@code hdfs} handlers.
 *
 * @param hdfs empty for a local or mounted folder
 * @param root the part of the path that is the same for every file, as it was typed
 * @param folder the rest of it
 * @param partitions further folders, by the {@code schema.table} that they are for, in lower case
 * @param byTable whether a file holds one table, even where the templates would let it hold more
 * @param rollInterval the longest that a change waits to be published
 * @param inactivity zero for no limit
 */
public record FileProps(
    Optional<HadoopProps> hdfs,
    String root,
    Template folder,
    Map<String, Template> partitions,
    Template fileName,
    boolean byTable,
    long maxFileSize,
    Duration rollInterval,
    Duration inactivity,
    FormatProps format,
    Compression compression)
    implements HandlerProps {

  /** Of the blocks within Avro and Parquet files. */
  public enum Compression {
    UNCOMPRESSED,
    SNAPPY,
    GZIP,
    ZSTD
  }
}
