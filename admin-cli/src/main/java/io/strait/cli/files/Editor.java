package io.strait.cli.files;

import static java.util.Objects.requireNonNull;

import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.io.TextFiles;
import io.strait.cli.view.Printer;
import io.strait.config.api.Api;
import io.strait.config.api.Reply;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  public Editor(Console console, Client client, Printer printer) {
    this.console = console;
    this.client = client;
    this.printer = printer;
  }

  public void edit(String name) {
    String program = program();
    List<Reply.ParamFile> files =
        client.get(Api.PARAMS + "/" + name, Retry.REPEATABLE).as(Reply.ParamFiles.class).files();
    String stored = files.isEmpty() ? "" : files.get(0).text();
    Path draft = draft(name, stored);
    try {
      int status = run(program, draft);
      if (status != 0) {
        throw CliException.failed("the editor ended with status " + status + "; check EDITOR");
      }
      if (TextFiles.read(draft).equals(stored)) {
        printer.messages(List.of("Nothing was changed."));
      } else {
        printer.answer(ParamTransfer.store(draft, client), null);
      }
    } catch (CliException failure) {
      throw failure.followedBy(
          "Your text is kept in " + draft + "; mend it there, and store it with IMPORT PARAMS.");
    }
    discard(name, draft);
  }

  private String program() {
    for (String variable : List.of("VISUAL", "EDITOR")) {
      String program = console.env().getOrDefault(variable, "");
      if (!program.isBlank()) {
        return program;
      }
    }
    if (!console.interactive()) {
      throw CliException.failed(
          "there is no terminal to edit in; set EDITOR, or use IMPORT PARAMS");
    }
    return "vi";
  }

  private Path draft(String name, String stored) {
    Path draft = drafts.get(name);
    if (draft != null && Files.exists(draft)) {
      return draft;
    }
    try {
      draft =
          Files.writeString(Files.createTempDirectory("strait-").resolve(name + ".prm"), stored);
    } catch (IOException failure) {
      throw TextFiles.failed(System.getProperty("java.io.tmpdir"), failure);
    }
    drafts.put(name, draft);
    return draft;
  }

  /**
   * EDITOR is a shell command by convention ("code --wait"); the path is only ever its argument.
   */
  private int run(String program, Path file) {
    var editor = new ProcessBuilder("/bin/sh", "-c", program + " \"$1\"", "sh", file.toString());
    editor
        .inheritIO()
        .environment()
        .keySet()
        .removeAll(Set.of("STRAIT_SECRET", "STRAIT_OLD_SECRET", "STRAIT_TOKEN"));
    if (!console.interactive()) {
      editor.redirectInput(Redirect.PIPE); // the rest of a script is not keystrokes
    }
    try {
      Process process = editor.start();
      process.getOutputStream().close();
      int status = process.onExit().join().exitValue();
      Thread.interrupted(); // a Ctrl-C was meant for the editor
      return status;
    } catch (IOException failure) {
      throw CliException.failed("the editor cannot be started: " + failure.getMessage());
    }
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
