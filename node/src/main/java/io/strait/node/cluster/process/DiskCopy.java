package io.strait.node.cluster.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.strait.config.params.ProcessOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A process's discard file or report file. The cluster has all that is in it, so a failure to write
 * it stops nothing.
 *
 * <p>Invariant: it changes, renames and deletes only files that begin with its heading, or that are
 * empty and as private as its own, which an operator may have emptied.
 */
final class DiskCopy {
  private static final byte[] HEADING = "# Written by Strait\n".getBytes(UTF_8);
  private static final int MOST_EARLIER = 10;
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rw-------");

  private final ProcessOptions.OutputFile settings;
  private final Consumer<String> complaints;
  private boolean hasFailed;

  DiskCopy(ProcessOptions.OutputFile settings, Consumer<String> complaints) {
    this.settings = settings;
    this.complaints = complaints;
  }

  /** Makes the file, so that one which cannot be written shows at once. */
  void begin(boolean isNewStart) {
    write("", isNewStart && settings.purged());
  }

  void add(String record) {
    write(Instant.now().truncatedTo(ChronoUnit.SECONDS) + "  " + record + "\n", false);
  }

  private synchronized void write(String text, boolean purges) {
    try {
      Path file = Path.of(settings.path()).toAbsolutePath();
      byte[] bytes = text.getBytes(UTF_8);
      if (isOwn(file) && purges) {
        Files.delete(file);
      } else if (Files.exists(file)
          && Files.size(file) > HEADING.length
          && isDue(file, bytes.length)) {
        roll(file);
      }
      if (!Files.exists(file)) {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PRIVATE));
      }
      if (Files.size(file) == 0) {
        Files.write(file, HEADING);
      }
      Files.write(file, bytes, StandardOpenOption.APPEND);
      hasFailed = false;
    } catch (IOException | InvalidPathException failure) {
      if (!hasFailed) {
        String reason =
            failure instanceof AccessDeniedException
                ? "permission denied"
                : failure instanceof FileAlreadyExistsException
                    ? "a file is in the place of its folder"
                    : failure.getMessage();
        complaints.accept(
            "The file "
                + settings.path()
                + " cannot be written: "
                + reason
                + ". VIEW REPORT and VIEW DISCARD still have everything.");
      }
      hasFailed = true;
    }
  }

  private boolean isDue(Path file, int more) throws IOException {
    Instant written = Files.getLastModifiedTime(file).toInstant();
    return Files.size(file) + more > settings.maxBytes()
        || settings.rollovers().stream()
            .anyMatch(times -> times.latest(Instant.now()).isAfter(written));
  }

  /** The file becomes {@code name.1}, that becomes {@code name.2}, and the oldest goes. */
  private static void roll(Path file) throws IOException {
    for (int age = MOST_EARLIER; age > 0; age--) {
      Path newer = age == 1 ? file : Path.of(file + "." + (age - 1));
      Path older = Path.of(file + "." + age);
      if (isOwn(older)) {
        Files.delete(older);
      }
      if (isOwn(newer)) {
        Files.move(newer, older);
      }
    }
  }

  /** False if there is no such file. Fails for anybody else's. */
  private static boolean isOwn(Path file) throws IOException {
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] first = in.readNBytes(HEADING.length);
        if (first.length == 0
            ? Files.getPosixFilePermissions(file).equals(PRIVATE)
            : Arrays.equals(first, HEADING)) {
          return true;
        }
      }
    }
    throw new IOException(
        "Strait did not write "
            + file
            + ", and leaves it alone; move it away, or name another file");
  }
}
