package io.strait.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.http.Answer;
import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.Reply;
import io.strait.config.api.Reply.ParamFile;
import io.strait.config.names.Names;
import io.strait.config.params.ParamsParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;

/** IMPORT PARAMS and EXPORT PARAMS: between the user's folder and the cluster. */
public final class ParamTransfer {
  private ParamTransfer() {}

  /** Sends all the files or none. They are checked here first, so that errors name their paths. */
  public static Answer store(Path fileOrFolder, Client client) {
    var files = new ArrayList<ParamFile>();
    var paths = new HashMap<String, Path>();
    var errors = new ArrayList<String>();
    for (Path path : TextFiles.expand(fileOrFolder, ".prm")) {
      try {
        var file = new ParamFile(Names.stem(path.toString()), TextFiles.read(path));
        ParamsParser.parse(path.toString(), file.text());
        Path twin = paths.put(file.name(), path);
        if (twin != null) {
          errors.add(path + ": it is for the same process as " + twin + "; remove one");
        }
        files.add(file);
      } catch (InputException | CliException error) {
        errors.add(String.valueOf(error.getMessage()));
      }
    }
    if (!errors.isEmpty()) {
      throw CliException.failed("nothing was stored\n" + String.join("\n", errors));
    }
    return client.post(Api.PARAMS, new Reply.ParamFiles(files), Retry.UNLESS_TAKEN);
  }

  /** Returns what was done. A file that is there with other text is renamed, never overwritten. */
  public static List<String> export(List<ParamFile> files, Path folder) {
    var done = new ArrayList<String>();
    try {
      Files.createDirectories(folder);
      for (ParamFile file : files) {
        // The rule for names keeps the file inside the folder.
        Path path = folder.resolve(Names.paramFile(file.name()) + ".prm");
        byte[] text = file.text().getBytes(UTF_8);
        if (Files.exists(path) && !Arrays.equals(Files.readAllBytes(path), text)) {
          done.add("Kept the earlier " + path + " as " + Files.move(path, unusedName(path)) + ".");
        }
        Files.write(path, text);
        done.add("Wrote " + path + ".");
      }
    } catch (IOException failure) {
      throw TextFiles.failed(folder.toString(), failure);
    } catch (InputException badName) {
      throw CliException.failed("the node sent a file with a bad name: " + badName.getMessage());
    }
    return done.isEmpty() ? List.of("No parameter files are stored.") : done;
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
