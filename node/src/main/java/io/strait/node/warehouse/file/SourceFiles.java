package io.strait.node.warehouse.file;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a mapping's file. Only the node's owner chooses the folder, so no role can read the node's
 * secret or any other file outside it.
 */
public final class SourceFiles {
  private static final Pattern VARIABLE = Pattern.compile(":(\\w+)");

  /** Empty if there is no such file, or a variable in its name has no value. */
  public static Optional<Path> find(
      Path folder, String written, Map<String, ? extends @Nullable String> variables) {
    try {
      Path named = named(folder, written, variables);
      if (!named.startsWith(folder)) {
        throw outside(folder);
      } else if (!Files.exists(named)) {
        return Optional.empty();
      }
      Path real = named.toRealPath();
      if (!real.startsWith(folder.toRealPath())) {
        throw outside(folder);
      } else if (!Files.isRegularFile(real)) {
        throw new InputException(named + " is not a file; name one in SOURCEFILE");
      }
      return Optional.of(real);
    } catch (IOException e) {
      throw unreadable(written, e);
    }
  }

  public static Path require(
      Path folder, String written, Map<String, ? extends @Nullable String> variables) {
    return find(folder, written, variables)
        .orElseThrow(
            () ->
                new Fault(
                    Code.SOURCE_FILE_UNUSABLE,
                    "There is no file "
                        + named(folder, written, variables)
                        + " on the node that runs the mapping, so the target was left as it was.",
                    "Put it there, on every node, and run the mapping again."));
  }

  private static Path named(
      Path folder, String written, Map<String, ? extends @Nullable String> variables) {
    String name =
        VARIABLE
            .matcher(written)
            .replaceAll(
                found -> {
                  String value = variables.get(found.group(1).toLowerCase(Locale.ROOT));
                  if (value != null
                      && (value.matches("(?s).*[/\\\\].*") || value.startsWith("."))) {
                    throw new InputException(
                        "variable "
                            + found.group(1)
                            + " is part of a file's name, so it cannot begin with a dot or have a slash; change it");
                  }
                  return Matcher.quoteReplacement(requireNonNullElse(value, found.group()));
                });
    try {
      return folder.resolve(name.replace('\\', '/')).normalize();
    } catch (InvalidPathException e) {
      throw new InputException("SOURCEFILE cannot name a file: " + e.getReason() + "; change it");
    }
  }

  private static InputException outside(Path folder) {
    return new InputException(
        "SOURCEFILE leads out of "
            + folder
            + "; put the file there, or set strait.mapping.files on the nodes");
  }

  public static Fault unreadable(Object file, IOException failure) {
    return new Fault(
        Code.SOURCE_FILE_UNUSABLE,
        Fault.sentence(file + " cannot be read: " + failure),
        "Let the node's user read it, and run the mapping again.");
  }

  private SourceFiles() {}
}
