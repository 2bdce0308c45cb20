package io.strait.config.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Fetches a password from where no process list and no shell history shows it. */
public final class PasswordPlace {
  private static final int LONGEST_FILE = 64 << 10;

  /** The place is {@code env:NAME}, {@code file:PATH} or {@code prompt}. */
  @SuppressWarnings("SystemConsoleNull") // the launcher picks the console that is null for a pipe
  public static String read(String option, String place, Map<String, String> env) {
    String[] parts = place.split(":", 2);
    String kind = parts[0].toLowerCase(Locale.ROOT);
    if (parts.length == 2 && kind.equals("env")) {
      return Optional.ofNullable(env.get(parts[1]))
          .orElseThrow(
              () ->
                  new InputException(
                      option
                          + " names the variable "
                          + parts[1]
                          + ", which is not set; export it"));
    } else if (parts.length == 2 && kind.equals("file")) {
      List<String> lines = text(parts[1], env).lines().filter(line -> !line.isBlank()).toList();
      if (lines.size() != 1) {
        throw new InputException(
            parts[1] + " has " + lines.size() + " lines; put only the password there");
      }
      return lines.get(0);
    } else if (!place.equalsIgnoreCase("prompt")) {
      throw new InputException(
          option + " takes env:NAME, file:PATH or prompt, and never the password itself");
    }
    char[] typed = System.console() == null ? null : System.console().readPassword("%s: ", option);
    if (typed == null) {
      throw new InputException(option + " prompt needs a terminal; use env:NAME or file:PATH");
    }
    return new String(typed);
  }

  /** No shell expands a {@code ~} that follows {@code file:}. */
  private static String text(String file, Map<String, String> env) {
    String home = env.get("HOME");
    try (InputStream in =
        Files.newInputStream(
            Path.of(home != null && file.startsWith("~/") ? home + file.substring(1) : file))) {
      byte[] bytes = in.readNBytes(LONGEST_FILE + 1);
      if (bytes.length > LONGEST_FILE) {
        throw new InputException(file + " is larger than 64 KiB; put only the password there");
      }
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw new InputException(file + ": the text is not UTF-8; save it as UTF-8");
    } catch (IOException | InvalidPathException e) {
      throw new InputException(
          file + " cannot be read; check the path, and the file's owner and mode");
    }
  }

  private PasswordPlace() {}
}
