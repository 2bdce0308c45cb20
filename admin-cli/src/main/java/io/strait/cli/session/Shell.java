package io.strait.cli.session;

import io.strait.cli.io.CliException;
import io.strait.cli.view.Printer;
import io.strait.config.Home;
import io.strait.config.Version;
import io.strait.config.command.CommandParser;
import io.strait.config.command.ScriptReader;
import io.strait.config.syntax.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The interactive shell. Only this class loads JLine. */
public final class Shell {
  private Shell() {}

  public static void run(Session session, Printer printer, Map<String, String> env) {
    try (Terminal terminal = TerminalBuilder.builder().system(true).dumb(true).build()) {
      run(session, printer, terminal, Home.directory(env));
    } catch (IOException failure) {
      throw CliException.failed("the terminal cannot be used: " + failure.getMessage());
    }
  }

  static void run(Session session, Printer printer, Terminal terminal, Path home) {
    LineReader reader = reader(terminal, historyFile(home, printer));
    terminal.handle(Terminal.Signal.INT, interrupt(Thread.currentThread()));
    printer.progress("Strait " + Version.current() + ". HELP lists the commands; EXIT leaves.");
    while (!session.exited()) {
      Thread.interrupted(); // Ctrl-C ends a command, not the shell
      try {
        String login = session.login();
        String line = reader.readLine(login == null ? "strait> " : "strait (" + login + ")> ");
        session.runTyped(line);
      } catch (UserInterruptException lineDropped) {
        // Ctrl-C at the prompt only drops the line.
      } catch (EndOfFileException end) {
        return;
      } catch (CliException failure) {
        printer.failure(failure);
      }
    }
  }

  private static Terminal.SignalHandler interrupt(Thread thread) {
    return signal -> thread.interrupt();
  }

  private static LineReader reader(Terminal terminal, @Nullable Path historyFile) {
    var builder =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new ContinuingParser())
            .history(new DiscreetHistory())
            .completer(
                (reader, line, candidates) ->
                    Completion.after(line.words().subList(0, line.wordIndex()), line.word())
                        .forEach(word -> candidates.add(new Candidate(word))))
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            // "!" and "\" are plain text in commands and paths.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "> ");
    if (historyFile != null) {
      builder.variable(LineReader.HISTORY_FILE, historyFile);
    }
    return builder.build();
  }

  private static @Nullable Path historyFile(Path home, Printer printer) {
    Path file = home.resolve("history");
    try {
      if (!Files.exists(file)) {
        Files.createDirectories(home, mode("rwx------"));
        Files.createFile(file, mode("rw-------"));
      }
      return file;
    } catch (IOException failure) {
      printer.warning("History is not saved: " + file + " cannot be made.");
      return null;
    }
  }

  private static FileAttribute<?> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  /** Keeps a continued command whole, so that history judges a password with its keyword. */
  private static final class ContinuingParser implements Parser {
    private final DefaultParser words = new DefaultParser().escapeChars(new char[0]);

    @Override
    public ParsedLine parse(String text, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE && awaitsMore(text)) {
        throw new EOFError(-1, -1, "continued");
      }
      return words.parse(text, cursor, context);
    }

    @Override
    public boolean isEscapeChar(char c) {
      return false;
    }

    private static boolean awaitsMore(String text) {
      List<String> code = text.lines().filter(CommandParser::holdsCommand).toList();
      return !code.isEmpty() && ScriptReader.continues(code.get(code.size() - 1));
    }
  }

  private static final class DiscreetHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String line) {
      if (!Secrets.mayHold(line)) {
        super.add(time, line);
      }
    }
  }
}
