package io.strait.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.InputException;
import io.strait.config.access.PasswordPlace;
import io.strait.node.api.selftest.SelfTest;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code strait selftest}. */
@CommandLine.Command(
    name = "strait selftest",
    description =
        "Tries Strait between two real servers, in a scratch schema that it removes again, and prints a report. It starts a node of its own.",
    footer = "%nExit status: 0 every check has passed, 1 not so, 2 wrong usage.",
    sortOptions = false,
    sortSynopsis = false)
final class SelfTestMain implements Callable<Integer> {
  private static final int FEWEST_ROWS = 100;
  private static final int MOST_ROWS = 100_000_000;
  private static final int LONGEST_TIMEOUT = 86_400;

  /** The node of a selftest. Its input closes when the selftest ends, even by {@code kill -9}. */
  static final class ChildNode {
    public static void main(String[] arguments) {
      Threads.start(
          "selftest",
          () -> {
            try {
              System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
              // That is an end of the input too.
            }
            Runtime.getRuntime().halt(1);
          });
      Main.main(arguments);
    }

    private ChildNode() {}
  }

  @Option(names = "--from", paramLabel = "JDBC_URL", required = true, description = "The source.")
  private String from = "";

  @Option(names = "--to", paramLabel = "JDBC_URL", required = true, description = "The target.")
  private String to = "";

  @Option(
      names = "--from-password",
      paramLabel = "PLACE",
      description = "Where the source's password is: env:NAME, file:PATH or prompt.")
  private @Nullable String fromPassword;

  @Option(names = "--to-password", paramLabel = "PLACE", description = "The same for the target.")
  private @Nullable String toPassword;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows that the large transaction inserts (default: ${DEFAULT-VALUE}).")
  private int rows = 200_000;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long Strait may take for one step (default: ${DEFAULT-VALUE}).")
  private int timeout = 300;

  @Option(names = "--clean", description = "Only removes what killed runs have left.")
  boolean clean;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  static int run(String[] arguments) {
    return new CommandLine(new SelfTestMain())
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((wrong, all) -> wrongUsage(usageError(wrong)))
        .execute(arguments);
  }

  @Override
  public Integer call() throws InterruptedException {
    SelfTest.Options options;
    try {
      options =
          new SelfTest.Options(
              endpoint("--from", from, fromPassword),
              endpoint("--to", to, toPassword),
              within("--rows", rows, FEWEST_ROWS, MOST_ROWS),
              Duration.ofSeconds(within("--timeout", timeout, 1, LONGEST_TIMEOUT)),
              clean);
    } catch (InputException wrong) {
      return wrongUsage(String.valueOf(wrong.getMessage()));
    }
    SelfTest test =
        new SelfTest(
            options,
            ChildNode.class,
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    Runtime.getRuntime().addShutdownHook(new Thread(test::interrupt, "stop"));
    return test.run() ? 0 : 1;
  }

  private static Endpoint endpoint(String option, String url, @Nullable String passwordPlace) {
    try {
      Connectors.of(new Endpoint(url.strip(), null, null));
    } catch (Fault malformed) {
      throw new InputException(malformed.describeFor(option));
    }
    return new Endpoint(
        url.strip(),
        null,
        passwordPlace == null
            ? null
            : PasswordPlace.read(option + "-password", passwordPlace, System.getenv()));
  }

  private static int within(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new InputException(option + " lies between " + least + " and " + most);
    }
    return value;
  }

  /** Picocli repeats what it cannot place, which may be a password or the end of a URL. */
  private static String usageError(CommandLine.ParameterException wrong) {
    String message = String.valueOf(wrong.getMessage());
    if (wrong instanceof CommandLine.UnmatchedArgumentException unmatched) {
      String first = unmatched.getUnmatched().get(0).split("=", -1)[0];
      message =
          first.matches("--[a-z-]{1,32}")
              ? "unknown option " + first
              : "there is an argument too many; quote each URL";
    } else if (message.contains("jdbc:")) {
      message = "an option has no value, or the wrong one";
    }
    return message + "; see strait selftest --help";
  }

  private static int wrongUsage(String message) {
    System.err.println("strait selftest: " + message);
    return 2;
  }
}
