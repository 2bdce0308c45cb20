package io.strait.node.connector.files;

import io.strait.config.props.FileProps;
import io.strait.node.connector.handler.RecordFormat;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.Spool;
import io.strait.node.support.libraries.OnDemand;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/** Encodes records as they come, and makes files of them later. */
public interface FileFormat extends RecordFormat {
  /** Reached through {@link OnDemand}. */
  interface Factory {
    FileFormat open(FileProps props);
  }

  /** Takes what {@link #write} made. Closing it finishes the file, and closes its stream. */
  interface Sink extends Spool.Reader, java.io.Closeable {}

  Sink start(Shape shape, OutputStream file) throws IOException;

  /** As its files hold it, where they have one that Hive must be told. */
  default Optional<String> schema(Shape shape) {
    return Optional.empty();
  }

  static FileFormat of(FileProps props) {
    return switch (props.format().kind()) {
      case DELIMITEDTEXT, JSON, JSON_ROW -> new Lines(props.format());
      case AVRO_ROW_OCF, AVRO_OP_OCF ->
          OnDemand.create("io.strait.node.connector.files.avro.AvroFiles", Factory.class)
              .open(props);
      case PARQUET ->
          OnDemand.create("io.strait.node.connector.files.parquet.ParquetFiles", Factory.class)
              .open(props);
    };
  }
}
