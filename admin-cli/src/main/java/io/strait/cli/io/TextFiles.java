package io.strait.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.params.ParamsParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The user's own files: UTF-8, and at most 4 MiB each. */
public final class TextFiles {
  private TextFiles() {}

  /**
   * A path from a command, where no shell has expanded {@code ~}. It may have the backslashes of
   * Windows.
   */
  public static Path path(String typed, Map<String, String> env) {
    String home = env.get("HOME");
    try {
      Path path =
          Path.of(home != null && typed.startsWith("~/") ? home + typed.substring(1) : typed);
      return Files.exists(path) ? path : Path.of(path.toString().replace('\\', '/'));
    } catch (InvalidPathException invalid) {
      throw CliException.failed("this is not a path: " + invalid.getReason());
    }
  }

  public static String read(Path file) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(file))).toString();
    } catch (CharacterCodingException failure) {
      throw failed(file.toString(), failure);
    }
  }

  /**
   * For a text whose reader refuses U+FFFD but in comments, where old files have other charsets.
   */
  public static String readLeniently(Path file) {
    return new String(bytes(file), UTF_8);
  }

  private static byte[] bytes(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(ParamsParser.MAX_BYTES + 1);
      if (bytes.length > ParamsParser.MAX_BYTES) {
        throw CliException.failed(file + ": the file is larger than 4 MiB; split it");
      }
      return bytes;
    } catch (IOException failure) {
      throw failed(file.toString(), failure);
    }
  }

  /**
   * A file itself, or a folder's files with these endings in any letter case, but no hidden one.
   */
  public static List<Path> expand(Path path, String... endings) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      List<Path> files =
          entries
              .filter(file -> !file.getFileName().toString().startsWith("."))
              .filter(file -> Stream.of(endings).anyMatch(ending -> hasEnding(file, ending)))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw CliException.failed(
            path + ": the folder has no " + String.join(" or ", endings) + " file; name another");
      }
      return files;
    } catch (IOException failure) {
      throw failed(path.toString(), failure);
    }
  }

  public static boolean hasEnding(Path file, String ending) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(ending);
  }

  public static CliException failed(String file, IOException failure) {
    String cause;
    if (failure instanceof CharacterCodingException) {
      cause = "the text is not UTF-8; save it as UTF-8";
    } else if (failure instanceof NoSuchFileException) {
      cause = "there is no such file or folder; check the path";
    } else if (failure instanceof AccessDeniedException) {
      cause = "permission denied; check its owner and mode";
    } else if (failure instanceof FileAlreadyExistsException) {
      cause = "a file is in the way; name another path";
    } else {
      cause = String.valueOf(failure.getMessage());
    }
    return CliException.failed(file + ": " + cause);
  }
}
