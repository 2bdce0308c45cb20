package io.strait.cli.view;

import io.strait.cli.http.Answer;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.config.command.Command;
import java.io.PrintStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the CLI prints. With {@code --json}, standard output holds replies alone, one to a line.
 * Names and messages come from databases and files, so none may drive the terminal.
 */
public final class Printer {
  private final Console console;
  private final boolean json;

  public Printer(Console console, boolean json) {
    this.console = console;
    this.json = json;
  }

  /** Prints a node's answer, in the view that suits the command, if there was one. */
  public void answer(Answer answer, @Nullable Command command) {
    if (json) {
      console.out().println(answer.json().strip());
    } else {
      print(console.out(), Views.of(answer.reply(), command));
    }
  }

  /** Prints the outcome of a command that the client carried out itself. */
  public void messages(List<String> messages) {
    local(new Reply.Messages(messages));
  }

  public void text(String text) {
    local(new Reply.Text(text));
  }

  /** Prints what a person wants to know while a command runs. */
  public void progress(String text) {
    print(progressStream(), text);
  }

  /** Writes over the terminal's current line, and stays on it. */
  public void redraw(String line) {
    progressStream().print("\r" + Escapes.line(line) + "\u001B[K");
    progressStream().flush();
  }

  public void failure(CliException failure) {
    if (json) {
      console.out().println(Json.write(new Reply.Failure(failure.getMessage())));
    }
    print(console.err(), "ERROR: " + failure.getMessage());
  }

  /** Prints a problem that does not fail the command. */
  public void warning(String message) {
    print(console.err(), message);
  }

  /** Prints the end of a command that was followed: the node's answer, or a line for people. */
  public void conclusion(Answer answer, String text) {
    if (json) {
      answer(answer, null);
    } else {
      print(console.out(), text);
    }
  }

  private void local(Reply reply) {
    answer(new Answer(reply, json ? Json.write(reply) : ""), null);
  }

  public boolean isJson() {
    return json;
  }

  private PrintStream progressStream() {
    return json ? console.err() : console.out();
  }

  private static void print(PrintStream stream, String text) {
    var safe = new StringBuilder();
    text.lines().forEach(line -> safe.append(Escapes.line(line)).append('\n'));
    stream.print(safe);
    stream.flush();
  }
}
