package io.strait.config.params;

import io.strait.config.syntax.Source;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The other files that a parameter file names: on disk for {@code check}, stored on a node. */
@FunctionalInterface
public interface Library {
  Library EMPTY = path -> null;

  /**
   * The file, under the name that errors should give it; null if it is not at hand.
   *
   * @param path as the parameter has it; match it by {@link #baseName}
   */
  @Nullable Source find(String path);

  /** Without its folders, whichever slash divides them, and in lower case. */
  static String baseName(String path) {
    return path.substring(path.replace('\\', '/').lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
  }
}
