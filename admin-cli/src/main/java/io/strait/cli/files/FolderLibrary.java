package io.strait.cli.files;

import io.strait.cli.io.TextFiles;
import io.strait.config.params.Library;
import io.strait.config.syntax.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files beside one that is being checked. GoldenGate's paths start at its installation, so a
 * file is looked for by its base name in the same folder, the one above, and the usual ones there.
 */
final class FolderLibrary implements Library {
  private static final List<String> FOLDERS =
      List.of(
          "",
          "..",
          "../dirprm",
          "../dirmac",
          "../dirdef",
          "../dirsql",
          "../diroby",
          "dirprm",
          "dirmac");

  private final Map<String, Path> byName = new HashMap<>();
  private final Map<Path, Source> read = new HashMap<>();

  FolderLibrary(Path file, List<Path> checkedWith) {
    Stream.concat(
            FOLDERS.stream().flatMap(folder -> entries(file.resolveSibling(folder))),
            checkedWith.stream())
        .forEach(entry -> byName.putIfAbsent(Library.baseName(entry.toString()), entry));
  }

  @Override
  public @Nullable Source find(String path) {
    Path found = byName.get(Library.baseName(path));
    if (found == null || !Files.isRegularFile(found)) {
      return null;
    }
    return read.computeIfAbsent(
        found, file -> new Source(file.normalize().toString(), 1, TextFiles.readLeniently(file)));
  }

  private static Stream<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList().stream();
    } catch (IOException notThere) {
      return Stream.empty();
    }
  }
}
