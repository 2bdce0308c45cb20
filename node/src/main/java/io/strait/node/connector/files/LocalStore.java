package io.strait.node.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.handler.DurableFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.UUID;

/** A local or mounted folder. */
final class LocalStore implements Store {

  private final Path root;

  LocalStore(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  @Override
  public String location() {
    return root.toString();
  }

  @Override
  public List<String> list(String folder) throws IOException {
    return DurableFiles.list(root.resolve(folder));
  }

  /** {@code Files.exists} would take a failure for a no. */
  @Override
  public boolean exists(String path) throws IOException {
    try {
      Files.readAttributes(
          root.resolve(path), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return true;
    } catch (NoSuchFileException missing) {
      return false;
    }
  }

  @Override
  public byte[] read(String file) throws IOException {
    return Files.readAllBytes(root.resolve(file));
  }

  @Override
  public void makeFolders(String folder) throws IOException {
    if (!Files.isDirectory(root.resolve(folder))) {
      Files.createDirectories(root.resolve(folder));
    }
  }

  @Override
  public void makeFolder(String folder) throws IOException {
    Files.createDirectory(root.resolve(folder));
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return DurableFiles.create(root.resolve(file));
  }

  /** POSIX renames over a file, so two replicats that want one name take turns through a lock. */
  @Override
  public boolean rename(String from, String to) throws IOException {
    if (to.startsWith(Publisher.HOME + "/")) {
      return renameUnlessTaken(from, to);
    }
    Path lock =
        root.resolve(Publisher.HOME).resolve("." + UUID.nameUUIDFromBytes(to.getBytes(UTF_8)));
    try {
      Files.createFile(lock);
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
    try {
      return renameUnlessTaken(from, to);
    } finally {
      Files.deleteIfExists(lock);
    }
  }

  private boolean renameUnlessTaken(String from, String to) throws IOException {
    if (exists(to)) {
      return false;
    }
    Files.move(root.resolve(from), root.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    return true;
  }

  @Override
  public void sync(String folder) throws IOException {
    DurableFiles.sync(root.resolve(folder));
  }

  @Override
  public boolean delete(String path) throws IOException {
    try {
      Files.deleteIfExists(root.resolve(path));
      return true;
    } catch (DirectoryNotEmptyException notEmpty) {
      return false;
    }
  }

  @Override
  public void deleteAll(String path) throws IOException {
    if (Files.isDirectory(root.resolve(path), LinkOption.NOFOLLOW_LINKS)) {
      for (String name : list(path)) {
        deleteAll(path + "/" + name);
      }
    }
    delete(path);
  }

  @Override
  public void close() {}
}
