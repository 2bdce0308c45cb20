package io.strait.cli.files;

import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.api.Reply;
import io.strait.config.params.Library;
import io.strait.config.params.ParamsParser;
import io.strait.config.props.PropsParser;
import io.strait.config.syntax.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gathers what IMPORT PARAMS sends: a file or a folder's files, and those that they name. */
final class ParamFolder {
  private static final List<String> ENDINGS =
      List.of(".prm", ".props", ".properties", ".mac", ".inc", ".def", ".defs");

  /** By absolute path, so that a file that is reached twice is sent once. */
  private final Map<Path, Reply.ParamFile> files = new LinkedHashMap<>();

  private final Map<Path, String> unreadable = new LinkedHashMap<>();
  private final List<Path> entries;

  private ParamFolder(List<Path> entries) {
    this.entries = entries;
  }

  static ParamFolder of(Path fileOrFolder) {
    boolean whole = Files.isDirectory(fileOrFolder);
    var gathered = new ParamFolder(whole ? list(fileOrFolder) : List.of(fileOrFolder));
    for (Path entry : gathered.entries) {
      if (!whole || isWanted(entry)) {
        gathered.add(entry, FileKeys.of(entry.toString()));
      }
    }
    if (gathered.files.isEmpty() && gathered.unreadable.isEmpty()) {
      throw CliException.failed(fileOrFolder + ": the folder has no parameter file; name another");
    }
    return gathered;
  }

  /** The file itself goes under the name of its process. */
  static List<Reply.ParamFile> ofTask(Path file, String name) {
    var gathered = new ParamFolder(List.of(file));
    gathered.add(file, name);
    if (!gathered.unreadable.isEmpty()) {
      throw CliException.failed(String.join("\n", gathered.errors()));
    }
    gathered.files.computeIfPresent(
        identity(file), (path, read) -> new Reply.ParamFile(FileKeys.fileName(name), read.text()));
    return gathered.files();
  }

  List<Reply.ParamFile> files() {
    return List.copyOf(files.values());
  }

  /** Why each of the files that should have been sent could not be read. */
  List<String> errors() {
    return List.copyOf(unreadable.values());
  }

  /** A line for each of the folder's other entries. */
  List<String> passedOver() {
    return entries.stream()
        .filter(entry -> !isKnown(entry))
        .map(entry -> "Skipped " + entry + ": " + why(entry) + ".")
        .toList();
  }

  private static String why(Path entry) {
    if (Files.isDirectory(entry)) {
      return "a folder";
    }
    return TextFiles.hasEnding(entry, ".oby")
        ? "a script, which OBEY runs from where it is"
        : "no parameter file names it";
  }

  private static boolean isWanted(Path entry) {
    return !Files.isDirectory(entry)
        && (FileKeys.of(entry.toString()).equals(FileKeys.GLOBALS)
            || ENDINGS.stream().anyMatch(ending -> TextFiles.hasEnding(entry, ending)));
  }

  private void add(Path file, String key) {
    if (isKnown(file)) {
      return;
    }
    try {
      // A byte that is not UTF-8 is refused by the parser outside comments, but not in a property.
      String text =
          FileKeys.isProperties(key) ? TextFiles.read(file) : TextFiles.readLeniently(file);
      files.put(identity(file), new Reply.ParamFile(file.toString(), text));
      if (FileKeys.isParams(key)) {
        ParamsParser.parse(file.toString(), text, path -> follow(file, path));
      } else if (FileKeys.isProperties(key)) {
        PropsParser.plain(file.toString(), text).values().stream()
            .filter(value -> FileKeys.isProperties(FileKeys.of(value)))
            .forEach(value -> follow(file, value));
      }
    } catch (InputException wrong) {
      // The node judges it, with the files that it holds already.
    } catch (CliException failure) {
      unreadable.put(identity(file), failure.getMessage());
    }
  }

  /** One that is not here may be in the cluster, and must not hide those named after it. */
  private Source follow(Path from, String path) {
    Source found = isHidden(path) ? null : new FolderLibrary(from, List.of()).find(path);
    if (found == null) {
      return new Source(path, 1, "");
    }
    add(Path.of(found.name()), FileKeys.of(path));
    return found;
  }

  private boolean isKnown(Path file) {
    return files.containsKey(identity(file)) || unreadable.containsKey(identity(file));
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(entry -> !isHidden(entry.toString())).sorted().toList();
    } catch (IOException failure) {
      throw TextFiles.failed(folder.toString(), failure);
    }
  }

  private static boolean isHidden(String path) {
    return Library.baseName(path).startsWith(".");
  }

  private static Path identity(Path file) {
    return file.toAbsolutePath().normalize();
  }
}
