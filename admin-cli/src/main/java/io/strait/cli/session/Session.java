package io.strait.cli.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.files.Editor;
import io.strait.cli.files.ParamTransfer;
import io.strait.cli.http.Answer;
import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.Actions;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.io.TextFiles;
import io.strait.cli.task.Tasks;
import io.strait.cli.view.Help;
import io.strait.cli.view.Printer;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.Reply;
import io.strait.config.command.ClientCommands;
import io.strait.config.command.Command;
import io.strait.config.command.CommandParser;
import io.strait.config.command.ConnectionCommands;
import io.strait.config.command.FileCommands;
import io.strait.config.command.ScriptReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs commands, and remembers what lasts between them: the DBLOGIN, and the open OBEY files. */
public final class Session {
  public static final int MAX_OBEY_DEPTH = 16;

  private final Console console;
  private final Client client;
  private final Printer printer;
  private final Actions actions = new Actions();
  private final Deque<Path> obeying = new ArrayDeque<>();
  private @Nullable String login;
  private boolean exited;

  public Session(Console console, Client client, Printer printer) {
    this.console = console;
    this.client = client;
    this.printer = printer;
    var editor = new Editor(console, client, printer);
    actions.on(ClientCommands.Exit.class, (exit, line) -> exited = true);
    actions.on(ClientCommands.Help.class, (help, line) -> printer.text(Help.on(help.topic())));
    actions.on(ClientCommands.Obey.class, (obey, line) -> obey(path(obey.path())));
    actions.on(FileCommands.EditParams.class, (edit, line) -> editor.edit(edit.name()));
    actions.on(
        FileCommands.ImportParams.class,
        (files, line) -> printer.answer(ParamTransfer.store(path(files.path()), client), files));
    new Tasks(console, client, printer).register(actions);
  }

  /** Runs the command on the command line, where bad syntax is wrong usage. */
  public void runArguments(String line) {
    Command command;
    try {
      command = CommandParser.parse(line);
    } catch (InputException syntax) {
      throw CliException.usage(syntax);
    }
    execute(command, line);
  }

  /** Runs each command as it arrives, up to the first that fails. */
  public void runStandardInput() {
    var script = new ScriptReader("stdin", new InputStreamReader(console.in(), UTF_8.newDecoder()));
    for (Source line = next(script); line != null; line = next(script)) {
      runFromScript(line);
    }
  }

  /** Runs what was typed at one prompt: a pasted block can be several commands. */
  void runTyped(String text) {
    var typed = new ScriptReader("command", new StringReader(text));
    for (Source line = next(typed); line != null; line = next(typed)) {
      execute(parse(line), line.text());
    }
  }

  boolean exited() {
    return exited;
  }

  @Nullable String login() {
    return login;
  }

  private void runFromScript(Source line) {
    Command command = parse(line);
    try {
      execute(command, line.text());
    } catch (CliException failure) {
      throw failure.at(line.name() + ":" + line.firstLine());
    }
  }

  private Command parse(Source line) {
    // After a DBLOGIN that fails, even to parse, later commands must not reach the last database.
    var start = new Cursor(line);
    if (start.nextStatement() && start.peekKeyword().equals("DBLOGIN")) {
      login = null;
    }
    try {
      return CommandParser.parse(line);
    } catch (InputException syntax) {
      throw CliException.failed(syntax);
    }
  }

  private void execute(Command command, String line) {
    if (!actions.run(command, line)) {
      send(command, line);
    }
  }

  private void send(Command command, String line) {
    Answer answer = client.post(Api.COMMANDS, new CommandRequest(line, login), Retry.of(command));
    if (command instanceof ConnectionCommands.DbLogin accepted) {
      login = accepted.connection();
    }
    if (command instanceof FileCommands.ExportParams export) {
      List<Reply.ParamFile> files = answer.as(Reply.ParamFiles.class).files();
      printer.conclusion(
          answer, String.join("\n", ParamTransfer.export(files, path(export.folder()))));
    } else {
      printer.answer(answer, command);
    }
  }

  private void obey(Path file) {
    var script = new ScriptReader(file.toString(), new StringReader(TextFiles.read(file)));
    Path identity = file.toAbsolutePath().normalize();
    if (obeying.contains(identity)) {
      throw CliException.failed(file + " is already being obeyed; remove the OBEY that loops");
    }
    if (obeying.size() == MAX_OBEY_DEPTH) {
      throw CliException.failed(
          "OBEY nests more than " + MAX_OBEY_DEPTH + " deep; use fewer files");
    }
    obeying.push(identity);
    try {
      int failures = runToTheEnd(script);
      if (failures > 0) {
        throw CliException.failed(
            failures + (failures == 1 ? " command" : " commands") + " of " + file + " failed");
      }
    } finally {
      obeying.pop();
    }
  }

  /** Returns how many commands failed. */
  private int runToTheEnd(ScriptReader script) {
    int failures = 0;
    for (Source line = next(script); line != null; line = next(script)) {
      try {
        runFromScript(line);
      } catch (CliException failure) {
        if (failure.endsScript()) {
          throw failure;
        }
        printer.failure(failure);
        failures++;
      }
    }
    return failures;
  }

  private @Nullable Source next(ScriptReader script) {
    try {
      return exited ? null : script.next();
    } catch (InputException tooLong) {
      throw CliException.failed(tooLong);
    } catch (IOException unreadable) {
      throw TextFiles.failed("stdin", unreadable); // other scripts are already in memory
    }
  }

  private Path path(String typed) {
    return TextFiles.path(typed, console.env());
  }
}
