package io.strait.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.io.Programs;
import io.strait.cli.io.TextFiles;
import io.strait.cli.view.Printer;
import io.strait.config.api.Api;
import io.strait.config.api.FileKeys;
import io.strait.config.api.Reply;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * EDIT PARAMS.
 *
 * <p>Invariant: the file that the user edited is deleted only once the cluster holds its text.
 */
public final class Editor {
  private final Console console;
  private final Client client;
  private final Printer printer;

  /** Edits that were not stored, which the next EDIT of the same name takes up. */
  private final Map<String, Path> drafts = new HashMap<>();

  private String chosen = "";

  public Editor(Console console, Client client, Printer printer) {
    this.console = console;
    this.client = client;
    this.printer = printer;
  }

  public void use(String program) {
    chosen = program;
  }

  public void edit(String name) {
    String program = program();
    String path = Api.PARAMS + "/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
    Reply.ParamFile stored =
        client.get(path, Retry.REPEATABLE).as(Reply.ParamFiles.class).files().stream()
            .findFirst()
            .orElse(new Reply.ParamFile(FileKeys.fileName(name), ""));
    Path draft = draft(name, stored);
    try {
      // EDITOR is a shell command by convention ("code --wait"); the path is only ever its
      // argument.
      int status = Programs.run(console, program + " \"$1\"", draft.toString());
      if (status != 0) {
        throw CliException.failed("the editor ended with status " + status + "; check EDITOR");
      }
      String text = TextFiles.read(draft);
      if (text.equals(stored.text())) {
        printer.messages(List.of("Nothing was changed."));
      } else {
        printer.answer(
            ParamTransfer.send(List.of(new Reply.ParamFile(stored.name(), text)), console, client),
            null);
      }
    } catch (CliException failure) {
      throw failure.followedBy(
          "Your text is kept in " + draft + "; fix it there, and store it with IMPORT PARAMS.");
    }
    discard(name, draft);
  }

  /** The one from SET EDITOR, or else the environment's. */
  public Optional<String> configured() {
    return Stream.of(
            chosen,
            console.env().getOrDefault("VISUAL", ""),
            console.env().getOrDefault("EDITOR", ""))
        .filter(program -> !program.isBlank())
        .findFirst();
  }

  private String program() {
    if (configured().isEmpty() && !console.interactive()) {
      throw CliException.failed(
          "there is no terminal to edit in; set EDITOR, or use IMPORT PARAMS");
    }
    return configured().orElse("vi");
  }

  private Path draft(String name, Reply.ParamFile stored) {
    Path draft = drafts.get(name);
    if (draft != null && Files.exists(draft)) {
      return draft;
    }
    try {
      draft =
          Files.writeString(
              Files.createTempDirectory("strait-").resolve(ParamTransfer.safeName(stored)),
              stored.text());
    } catch (IOException failure) {
      throw TextFiles.failed(System.getProperty("java.io.tmpdir"), failure);
    }
    drafts.put(name, draft);
    return draft;
  }

  /** The folder may also hold the editor's backup. */
  private void discard(String name, Path draft) {
    drafts.remove(name);
    Path folder = requireNonNull(draft.getParent());
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException failure) {
      printer.warning(TextFiles.failed(folder.toString(), failure).getMessage());
    }
  }
}
