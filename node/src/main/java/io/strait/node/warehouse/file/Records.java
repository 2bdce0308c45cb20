package io.strait.node.warehouse.file;

import io.strait.config.params.DelimitedFile;
import io.strait.node.support.libraries.OnDemand;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of a delimited file, without its blank lines. Its implementation is loaded on demand.
 */
public interface Records {
  /**
   * A record.
   *
   * @param line the number of its first line, from 1
   * @param fields null for one that is empty and not quoted
   * @param flaw why it has no fields; null if it is well formed
   */
  record Parsed(long line, String text, List<@Nullable String> fields, @Nullable String flaw) {}

  /** The caller closes the stream. */
  static Records of(InputStream bytes, DelimitedFile format) throws IOException {
    return OnDemand.create("io.strait.node.warehouse.file.csv.CsvRecords$Factory", Factory.class)
        .open(bytes, format);
  }

  /** Makes one. */
  interface Factory {
    Records open(InputStream bytes, DelimitedFile format) throws IOException;
  }

  /** Null at the end. */
  @Nullable Parsed next() throws IOException;
}
