package io.strait.cli.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.strait.cli.files.Editor;
import io.strait.cli.files.ParamTransfer;
import io.strait.cli.http.Answer;
import io.strait.cli.http.Client;
import io.strait.cli.http.Retry;
import io.strait.cli.io.Actions;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.io.Programs;
import io.strait.cli.io.TextFiles;
import io.strait.cli.task.Tasks;
import io.strait.cli.view.Help;
import io.strait.cli.view.Printer;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.Discards;
import io.strait.config.api.Reply;
import io.strait.config.command.ClientCommands;
import io.strait.config.command.Command;
import io.strait.config.command.CommandParser;
import io.strait.config.command.FileCommands;
import io.strait.config.command.LoginCommands;
import io.strait.config.command.ScriptReader;
import io.strait.config.command.WatchCommands;
import io.strait.config.names.Login;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Runs commands, and remembers what lasts between them: the DBLOGIN, and the open OBEY files. */
public final class Session {
  public static final int MAX_OBEY_DEPTH = 16;

  /** A DBLOGIN that was accepted: as it was typed, and as the prompt shows it. */
  private record LoggedIn(String line, String name) {}

  private final Console console;
  private final Client client;
  private final Printer printer;
  private final Actions actions = new Actions();
  private final Deque<Path> obeying = new ArrayDeque<>();

  /** An OBEY file has its own, so that its {@code !} never repeats a command from outside it. */
  private History history = new History();

  private @Nullable LoggedIn login;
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
        (files, line) ->
            printer.answer(ParamTransfer.store(path(files.path()), files, console, client), files));
    actions.on(
        FileCommands.ExportParams.class,
        (export, line) -> export(send(export, line), path(export.folder())));
    actions.on(LoginCommands.DbLogin.class, this::logIn);
    actions.on(WatchCommands.ViewDiscard.class, this::viewDiscards);
    actions.on(
        ClientCommands.NoEffect.class,
        (none, line) ->
            printer.messages(List.of(none.name() + " has no effect: " + none.reason() + ".")));
    actions.on(ClientCommands.Shell.class, (shell, line) -> shell(shell.line()));
    actions.on(ClientCommands.SetEditor.class, (set, line) -> editor.use(set.program()));
    actions.on(ClientCommands.Show.class, (show, line) -> show(editor));
    actions.on(
        ClientCommands.History.class, (list, line) -> printer.text(history.latest(list.lines())));
    actions.on(ClientCommands.Again.class, (again, line) -> again(history.find(again.which())));

    new Following(client, printer).register(actions);
    new ConsoleLink(client, printer).register(actions);
    new ServiceUnit(console.env(), printer).register(actions);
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
    return login == null ? null : login.name();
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
    if (!(command instanceof ClientCommands.Again)) {
      history.add(line);
    }
    if (!actions.run(command, line)) {
      printer.answer(send(command, line), command);
    }
  }

  private Answer send(Command command, String line) {

    String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return client.post(
        Api.COMMANDS,
        new CommandRequest(line, login == null ? null : login.line(), console.database(), id),
        Retry.of(command));
  }

  private void logIn(LoginCommands.DbLogin command, String line) {
    printer.answer(send(command, line), command);
    Login given = command.login();
    login =
        new LoggedIn(
            line, requireNonNullElse(given.connection(), requireNonNullElse(given.user(), "/")));
  }

  private void export(Answer files, Path folder) {
    printer.conclusion(
        files,
        String.join("\n", ParamTransfer.export(files.as(Reply.ParamFiles.class).files(), folder)));
  }

  private void viewDiscards(WatchCommands.ViewDiscard view, String line) {
    for (String next = line; ; ) {
      Answer answer = send(view, next);
      printer.answer(answer, view);
      Discards page = answer.as(Discards.class);
      if (!page.more()) {
        return;
      }
      next =
          "VIEW DISCARD "
              + view.name()
              + ", AFTER "
              + page.records().get(page.records().size() - 1).number();
    }
  }

  private void shell(String line) {
    int status = Programs.run(console, printer.isJson() ? "exec >&2\n" + line : line);
    if (status != 0) {
      throw CliException.failed("the program ended with status " + status);
    }
  }

  private void show(Editor editor) {
    printer.messages(
        List.of(
            "Current directory: " + Path.of("").toAbsolutePath(),
            "Editor: " + editor.configured().orElse("vi"),
            "DBLOGIN: " + requireNonNullElse(login(), "none"),
            "Parameters, reports, checkpoints and trails are kept in the cluster; INFO CLUSTER shows it."));
  }

  private void again(String line) {
    printer.progress(History.shown(line));
    runTyped(line);
  }

  private void obey(Path file) {
    var script = new ScriptReader(file.toString(), new StringReader(TextFiles.readLeniently(file)));
    Path identity = file.toAbsolutePath().normalize();
    if (obeying.contains(identity)) {
      throw CliException.failed(file + " is already being obeyed; remove the OBEY that loops");
    }
    if (obeying.size() == MAX_OBEY_DEPTH) {
      throw CliException.failed(
          "OBEY nests more than " + MAX_OBEY_DEPTH + " deep; use fewer files");
    }
    obeying.push(identity);
    History outer = history;
    history = new History();
    try {
      int failures = runToTheEnd(script);
      if (failures > 0) {
        throw CliException.failed(
            failures + (failures == 1 ? " command" : " commands") + " of " + file + " failed");
      }
    } finally {
      history = outer;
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
