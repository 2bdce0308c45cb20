package io.strait.node.connector.files;

import io.strait.config.props.FileProps;
import io.strait.node.support.run.Scope;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * A file system in which a rename is atomic. Paths are relative to the handler's root. Nothing but
 * {@link #makeFolders} creates a missing parent, which is what keeps a fenced writer out.
 */
public interface Store extends java.io.Closeable {
  /** Reached through {@link OnDemand}. */
  interface Factory {
    Store open(FileProps props, Scope scope) throws IOException;
  }

  /** The root, in full. */
  String location();

  /** The names in a folder; none if it is not there. */
  List<String> list(String folder) throws IOException;

  boolean exists(String path) throws IOException;

  byte[] read(String file) throws IOException;

  void makeFolders(String folder) throws IOException;

  void makeFolder(String folder) throws IOException;

  /** A new file, which is on disk once it is closed. */
  OutputStream create(String file) throws IOException;

  /** Returns false, and changes nothing, if the new name is taken. */
  boolean rename(String from, String to) throws IOException;

  /** Puts on disk which names a folder has. */
  void sync(String folder) throws IOException;

  /** A file or an empty folder. Returns whether it is gone. */
  boolean delete(String path) throws IOException;

  void deleteAll(String path) throws IOException;
}
