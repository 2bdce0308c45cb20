package io.strait.node.connector.files.hdfs;

import io.strait.node.connector.files.Store;
import io.strait.node.connector.hadoop.Hadoop;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import java.io.FileNotFoundException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;

/** A folder in HDFS. */
final class HdfsStore implements Store {
  private interface Call<T> {
    T run() throws IOException;
  }

  private final Hadoop hadoop;
  private final DistributedFileSystem hdfs;
  private final Path root;
  private final Scope scope;

  HdfsStore(Hadoop hadoop, DistributedFileSystem hdfs, Path root, Scope scope) {
    this.hadoop = hadoop;
    this.hdfs = hdfs;
    this.root = root;
    this.scope = scope;
    scope.add(hdfs);
  }

  @Override
  public String location() {
    return root.toString();
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try {
      return Stream.of(call(() -> hdfs.listStatus(at(folder))))
          .map(entry -> entry.getPath().getName())
          .toList();
    } catch (FileNotFoundException missing) {
      return List.of();
    }
  }

  @Override
  public boolean exists(String path) throws IOException {
    return call(() -> hdfs.exists(at(path)));
  }

  @Override
  public byte[] read(String file) throws IOException {
    try (InputStream in = call(() -> hdfs.open(at(file)))) {
      return in.readAllBytes();
    }
  }

  @Override
  public void makeFolders(String folder) throws IOException {
    call(() -> hdfs.mkdirs(at(folder)));
  }

  @Override
  public void makeFolder(String folder) throws IOException {
    call(() -> hdfs.mkdir(at(folder), null));
  }

  /** The builder makes no parent unless it is asked to. */
  @Override
  public OutputStream create(String file) throws IOException {
    OutputStream opened =
        call(() -> hdfs.createFile(at(file)).overwrite(false).syncBlock().build());
    return new FilterOutputStream(opened) {
      /** Hadoop throws the exception of a failed write again, which no try block can suppress. */
      @Override
      public void close() throws IOException {
        try {
          out.close();
        } catch (IOException failure) {
          throw new IOException(failure.getMessage(), failure);
        }
      }

      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        out.write(bytes, from, length);
      }
    };
  }

  @Override
  public boolean rename(String from, String to) throws IOException {
    return call(
        () -> {
          try {
            hdfs.rename(at(from), at(to), Options.Rename.NONE);
            return true;
          } catch (FileAlreadyExistsException taken) {
            return false;
          }
        });
  }

  /** The NameNode has logged each change before it answers. */
  @Override
  public void sync(String folder) {}

  @Override
  public boolean delete(String path) throws IOException {
    try {
      call(() -> hdfs.delete(at(path), false));
      return true;
    } catch (PathIsNotEmptyDirectoryException notEmpty) {
      return false;
    }
  }

  @Override
  public void deleteAll(String path) throws IOException {
    call(() -> hdfs.delete(at(path), true));
  }

  @Override
  public void close() throws IOException {
    scope.remove(hdfs);
    hdfs.close();
  }

  private Path at(String path) {
    return new Path(root + "/" + path);
  }

  /** Turns the failures that no retry fixes into those that a local folder gives. */
  private <T> T call(Call<T> call) throws IOException {
    hadoop.renew();
    try {
      return call.run();
    } catch (AccessControlException denied) {
      throw new AccessDeniedException(root.toUri().getPath(), null, denied.getMessage());
    } catch (ParentNotDirectoryException | FileAlreadyExistsException inTheWay) {
      throw new java.nio.file.FileAlreadyExistsException(inTheWay.getMessage());
    } catch (RemoteException remote) {
      throw remote.unwrapRemoteException();
    } catch (IllegalArgumentException unusable) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          Fault.sentence("HDFS cannot use a path: " + unusable.getMessage()),
          "Correct the templates, then START the replicat.");
    }
  }
}
