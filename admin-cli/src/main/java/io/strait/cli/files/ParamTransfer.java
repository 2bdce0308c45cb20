package io.strait.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.http.Answer;
import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.io.TextFiles;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.FileKeys;
import io.strait.config.api.ImportRequest;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.config.command.FileCommands;
import io.strait.config.params.Params;
import io.strait.config.params.ParamsParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** IMPORT PARAMS and EXPORT PARAMS: between the user's folder and the cluster. */
public final class ParamTransfer {
  /**
   * Marks a folder of EXPORT PARAMS, whose files are the cluster's own and no other installation's.
   */
  private static final String EXPORTED = ".strait-export";

  private ParamTransfer() {}

  /** A task's file, whatever its ending, with the files beside it. */
  public static Params read(Path file) {
    try {
      return ParamsParser.parse(
          file.toString(), TextFiles.readLeniently(file), new FolderLibrary(file, List.of()));
    } catch (InputException wrong) {
      throw CliException.failed(wrong);
    }
  }

  /** Stores a task's file as that of the process {@code name}, with the files that it names. */
  public static void storeAs(Path file, String name, Console console, Client client) {
    send(
        new ImportRequest(
            ParamFolder.ofTask(file, name),
            null,
            console.database(),
            originOf(file),
            false,
            FileKeys.fileName(name)),
        client);
  }

  /** Fails unless every file that should be stored was; the failure also says which were. */
  public static Answer store(
      Path fileOrFolder, FileCommands.ImportParams command, Console console, Client client) {
    var folder = ParamFolder.of(fileOrFolder);
    var lines = new ArrayList<String>();
    boolean failed = !folder.errors().isEmpty();
    try {
      if (!folder.files().isEmpty()) {
        lines.addAll(
            send(
                    new ImportRequest(
                        folder.files(),
                        command.connection(),
                        console.database(),
                        originOf(fileOrFolder),
                        command.replaces(),
                        Files.isDirectory(fileOrFolder) ? null : fileOrFolder.toString()),
                    client)
                .as(Reply.Messages.class)
                .messages());
      }
    } catch (CliException failure) {
      if (failure.endsScript()) {
        throw failure;
      }
      lines.add(failure.getMessage());
      failed = true;
    }
    folder.errors().forEach(error -> lines.add("Not stored: " + error));
    lines.addAll(folder.passedOver());
    if (failed) {
      throw CliException.failed("not every file was stored\n" + String.join("\n", lines));
    }
    var reply = new Reply.Messages(lines);
    return new Answer(reply, Json.write(reply));
  }

  static Answer send(List<Reply.ParamFile> files, Console console, Client client) {
    return send(new ImportRequest(files, null, console.database(), null, null, null), client);
  }

  private static Answer send(ImportRequest request, Client client) {
    return client.post(Api.PARAMS, request, Retry.UNLESS_TAKEN);
  }

  /** Two installations often have the same path, each on its own machine. */
  private static @Nullable String originOf(Path fileOrFolder) {
    try {
      Path real = fileOrFolder.toRealPath();
      Path folder = Files.isDirectory(real) ? real : real.resolveSibling("");
      return Files.exists(folder.resolve(EXPORTED)) ? null : hostName() + ":" + folder;
    } catch (IOException failure) {
      throw TextFiles.failed(fileOrFolder.toString(), failure);
    }
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException unresolved) {
      return String.valueOf(unresolved.getMessage()).split(":", 2)[0]; // it begins with the name
    }
  }

  /** Returns what was done. A file that is there with other text is renamed, never overwritten. */
  public static List<String> export(List<Reply.ParamFile> files, Path folder) {
    var done = new ArrayList<String>();
    try {
      Files.createDirectories(folder);
      Files.writeString(folder.resolve(EXPORTED), "");
      for (Reply.ParamFile file : files) {
        Path path = folder.resolve(safeName(file));
        byte[] text = file.text().getBytes(UTF_8);
        if (Files.exists(path) && !Arrays.equals(Files.readAllBytes(path), text)) {
          done.add("Kept the earlier " + path + " as " + Files.move(path, unusedName(path)) + ".");
        }
        Files.write(path, text);
        done.add("Wrote " + path + ".");
      }
    } catch (IOException failure) {
      throw TextFiles.failed(folder.toString(), failure);
    }
    return done.isEmpty() ? List.of("No parameter files are stored.") : done;
  }

  /** The rule for names keeps the file inside its folder. */
  static String safeName(Reply.ParamFile file) {
    try {
      return FileKeys.fileName(FileKeys.checked(FileKeys.of(file.name())));
    } catch (InputException badName) {
      throw CliException.failed("the node sent a file with a bad name: " + badName.getMessage());
    }
  }

  private static Path unusedName(Path path) {
    for (int number = 1; ; number++) {
      Path numbered = Path.of(path + "." + number);
      if (!Files.exists(numbered)) {
        return numbered;
      }
    }
  }
}
