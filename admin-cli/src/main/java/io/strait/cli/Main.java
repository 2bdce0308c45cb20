package io.strait.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.files.Check;
import io.strait.cli.http.Client;
import io.strait.cli.http.Patience;
import io.strait.cli.io.CliException;
import io.strait.cli.io.Console;
import io.strait.cli.replicate.Replicate;
import io.strait.cli.session.Session;
import io.strait.cli.session.Shell;
import io.strait.cli.session.ShellCompletion;
import io.strait.cli.task.Tasks;
import io.strait.cli.view.Printer;
import io.strait.config.Version;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The admin CLI. Each way of calling it loads only its own libraries, so that it starts at once.
 */
public final class Main {
  private static final String USAGE =
      """
      Usage: strait [--json] COMMAND...    Run one command, such as: strait info all
             strait [--json]               Open a shell, or run a script from standard input
             strait replicate NAME --from JDBC_URL --to JDBC_URL --tables 'a.*,b.t'
                                           Load tables and keep them in step
             strait check [--explain] FILE...
                                           Check .prm, .oby and .props files, with no node
             strait extract|replicat|defgen paramfile FILE [reportfile FILE]
                                           Run a one-off task from a local file
             strait node [OPTION...]       Run a node in the foreground
             strait selftest --from JDBC_URL --to JDBC_URL
                                           Try Strait between two servers, in a scratch schema
             strait console                Print a link that opens the web console
             strait demo [--keep]          Show it all on throw-away databases
             strait help [TOPIC]           Describe the commands and the parameters
             strait --version | --help

      STRAIT_URL     Nodes to ask, with commas between them (default http://127.0.0.1:7809)
      STRAIT_SECRET  The cluster's secret (default: the file 'secret' in STRAIT_HOME)
      STRAIT_TOKEN   A token from ADD TOKEN, which is then used in place of the secret
      STRAIT_CA      A PEM file of the authorities of a node's --tls-cert (default: the JVM's)
      STRAIT_HOME    The folder of a single node and of the shell's history (default ~/.strait)

      Exit status: 0 done, 1 the command failed, 2 wrong usage, 3 no node answered.
      """;

  private Main() {}

  @SuppressWarnings("SystemConsoleNull") // the launcher picks the console that is null for a pipe
  public static void main(String[] args) {
    var console =
        new Console(
            System.getenv(),
            System.in,
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
            System.console() != null);
    System.exit(run(List.of(args), console));
  }

  /** Returns the exit status. */
  public static int run(List<String> args, Console console) {
    return run(args, console, Patience.DEFAULT);
  }

  static int run(List<String> args, Console console, Patience patience) {
    var words = new ArrayList<>(args);
    boolean json = words.removeAll(List.of("--json"));
    var printer = new Printer(console, json);
    try {
      dispatch(words, console, printer, new Client(console.env(), patience));
      return 0;
    } catch (CliException failure) {
      printer.failure(failure);
      return failure.status();
    }
  }

  private static void dispatch(
      List<String> words, Console console, Printer printer, Client client) {
    String first = words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT);
    List<String> rest = words.subList(Math.min(1, words.size()), words.size());
    if (first.equals("replicate")) {
      new Replicate(client, printer, console.interactive()).run(rest, console.env());
    } else if (first.equals("--complete")) {
      printer.text(ShellCompletion.choices(rest));
    } else if (words.contains("--help") || first.equals("-h")) {
      printer.text(USAGE);
    } else if (first.equals("--version")) {
      printer.text("strait " + Version.current());
    } else if (Tasks.isProgram(first, rest)) {
      new Tasks(console, client, printer).runProgram(first, rest);
    } else if (first.equals("check")) {
      withoutOptions(rest.stream().filter(word -> !word.equals("--explain")).toList());
      Check.run(rest, printer);
    } else {
      var session = new Session(console, client, printer);
      if (!words.isEmpty()) {
        session.runArguments(String.join(" ", withoutOptions(words)));
      } else if (console.interactive()) {
        Shell.run(session, printer, console.env());
      } else {
        session.runStandardInput();
      }
    }
  }

  /** In a command {@code --} begins a comment, so an unknown option would pass unnoticed. */
  private static List<String> withoutOptions(List<String> words) {
    for (String word : words) {
      if (word.startsWith("--")) {
        throw CliException.usage(
            "the options are --json, --help and --version; write a command's own with no dashes,"
                + " as in: strait delete cap, force");
      }
    }
    return words;
  }
}
