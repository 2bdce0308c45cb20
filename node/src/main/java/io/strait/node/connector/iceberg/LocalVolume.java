package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.handler.DurableFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.iceberg.io.InputFile;

/** A local or mounted folder. Hadoop's own access to one does not wait for the disk. */
final class LocalVolume implements Volume {
  @Override
  public InputFile input(String file) {
    return org.apache.iceberg.Files.localInput(path(file).toFile());
  }

  @Override
  public OutputStream create(String file) throws IOException {
    Path path = path(file);
    makeFolder(requireNonNull(path.getParent()));
    OutputStream out = DurableFiles.create(path);
    return new BufferedOutputStream(out) {
      @Override
      public void close() throws IOException {
        super.close();
        DurableFiles.sync(requireNonNull(path.getParent()));
      }
    };
  }

  @Override
  public void delete(String file) throws IOException {
    Files.deleteIfExists(path(file));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    return DurableFiles.list(path(folder));
  }

  /** A link, unlike a rename, never replaces a file. */
  @Override
  public boolean moveUnlessTaken(String from, String to) throws IOException {
    try {
      Files.createLink(path(to), path(from));
    } catch (FileAlreadyExistsException | NoSuchFileException overtaken) {
      return false;
    }
    delete(from);
    DurableFiles.sync(requireNonNull(path(to).getParent()));
    return true;
  }

  @Override
  public void move(String from, String to) throws IOException {
    Files.move(path(from), path(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() {}

  private static void makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      makeFolder(requireNonNull(folder.getParent()));
      Files.createDirectories(folder);
      DurableFiles.sync(folder.getParent());
    }
  }

  private static Path path(String location) {
    return Path.of(location.replaceFirst("^file:(//)?", ""));
  }
}
