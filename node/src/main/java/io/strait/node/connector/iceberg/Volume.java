package io.strait.node.connector.iceberg;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.iceberg.io.InputFile;

/** A file system that holds tables. Files are named by their whole locations. */
interface Volume extends Closeable {
  InputFile input(String file);

  /** Makes its folders. The file is durable once it is closed. */
  OutputStream create(String file) throws IOException;

  /** It need not be there. */
  void delete(String file) throws IOException;

  /** The names in it; none if it is not there. */
  List<String> list(String folder) throws IOException;

  /** In one step. Returns false if {@code to} is there, or {@code from} is not. */
  boolean moveUnlessTaken(String from, String to) throws IOException;

  /** In one step, in place of what is there. */
  void move(String from, String to) throws IOException;
}
