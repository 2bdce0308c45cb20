package io.strait.node;

import io.strait.config.Home;
import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.node.cluster.membership.NodeOptions;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.format.FormatException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code strait node}, and the way to {@code strait selftest}, which needs the same libraries. */
@CommandLine.Command(
    name = "strait node",
    description = "Runs a node in the foreground. SIGTERM hands its work to the other nodes.",
    footer =
        "%nSTRAIT_SECRET is the cluster's secret. A single node makes one in its home if it is not set."
            + "%nSTRAIT_OLD_SECRET is the one that it replaces, during one round of restarts.",
    sortOptions = false)
public final class Main implements Callable<Integer> {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      description =
          "For strait.conf, and a single node's journal database and secret (default: STRAIT_HOME, or ~/.strait).")
  private Path home = Home.directory(System.getenv());

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Of the HTTP API (default: ${DEFAULT-VALUE}).")
  private int port = Api.DEFAULT_PORT;

  @Option(
      names = "--cluster-port",
      paramLabel = "PORT",
      description = "For the other nodes (default: ${DEFAULT-VALUE}).")
  private int clusterPort = 7355;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where it listens and is reached (default: ${DEFAULT-VALUE}).")
  private String host = "127.0.0.1";

  @Option(
      names = "--journal",
      paramLabel = "JDBC_URL",
      defaultValue = "${env:STRAIT_JOURNAL}",
      description =
          "The PostgreSQL or Oracle database that a cluster shares (default: STRAIT_JOURNAL, or else an embedded one).")
  private @Nullable String journal;

  @Option(
      names = "--join",
      paramLabel = "HOST:PORT",
      split = ",",
      description =
          "Cluster ports of other nodes. It refuses to start if one of them uses another journal.")
  private List<String> join = List.of();

  @Option(
      names = "--tls",
      description = "Serves the API over HTTPS on loopback too, as it does on any other address.")
  boolean tls;

  @Option(
      names = "--tls-cert",
      paramLabel = "PEM_FILE",
      description =
          "The API's certificate, then its authorities' (default: one that the cluster makes).")
  private @Nullable Path tlsCertificate;

  @Option(
      names = "--tls-key",
      paramLabel = "PEM_FILE",
      description = "That certificate's private key, in PKCS #8.")
  private @Nullable Path tlsKey;

  @Option(
      names = "--json-log",
      defaultValue = "${env:STRAIT_JSON_LOG:-false}",
      description = "Writes the log as one JSON object a line (default: STRAIT_JSON_LOG).")
  boolean jsonLog;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  public static void main(String[] arguments) {
    if (arguments.length > 0 && arguments[0].equals("selftest")) {
      System.exit(SelfTestMain.run(Arrays.copyOfRange(arguments, 1, arguments.length)));
    }
    System.exit(
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((wrong, all) -> fail(2, usageError(wrong)))
            .execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException {
    // Read when the first logger is made.
    System.setProperty("strait.log.format", jsonLog ? "json" : "text");
    NodeOptions options;
    try {
      options = options();
    } catch (InputException | Fault wrong) {
      return fail(2, String.valueOf(wrong.getMessage()));
    }
    try {
      new Node(options, System.getenv()).run();
      return 0;
    } catch (InputException | FormatException refused) {
      return fail(1, String.valueOf(refused.getMessage()));
    } catch (IOException e) {
      return fail(1, "the home folder cannot be used: " + e);
    }
  }

  private NodeOptions options() {
    String url = journal == null || journal.isBlank() ? null : journal;
    if (url != null) {
      JournalUrl.parse(url);
    } else if (!join.isEmpty()) {
      throw new InputException(
          "nodes that join each other share a journal database; give each the same --journal");
    }
    if (port == clusterPort) {
      throw new InputException("--port and --cluster-port are the same; give each its own");
    }
    InetSocketAddress own = address(host, port);
    if (own.isUnresolved() || own.getAddress().isAnyLocalAddress()) {
      throw new InputException(
          "--host must be a name or an address of this machine by which the other nodes reach it");
    }
    refuseIfTaken(address(host, clusterPort));
    return new NodeOptions(
        home.toAbsolutePath(),
        host,
        port,
        clusterPort,
        url,
        join.stream().map(Main::joinAddress).toList(),
        tls || tlsCertificate != null,
        certificate());
  }

  private NodeOptions.@Nullable Certificate certificate() {
    if (tlsCertificate != null && tlsKey != null) {
      return new NodeOptions.Certificate(tlsCertificate, tlsKey);
    } else if (tlsCertificate != null || tlsKey != null) {
      throw new InputException("--tls-cert and --tls-key go together; give both, or neither");
    }
    return null;
  }

  private static InetSocketAddress joinAddress(String text) {
    Matcher parts = Pattern.compile("(.+):(\\d{1,5})").matcher(text.strip());
    if (!parts.matches()) {
      throw new InputException(
          "--join takes host:port with commas between, as in node1:7355,node2:7355");
    }
    return address(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  private static InetSocketAddress address(String host, int port) {
    if (port < 1 || port > 65_535) {
      throw new InputException("a port lies between 1 and 65535, and " + port + " does not");
    }
    return new InetSocketAddress(host, port);
  }

  // Pekko would say this with a stack trace, and only after the journal had listed the node.
  private static void refuseIfTaken(InetSocketAddress address) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.setReuseAddress(true);
      probe.bind(address);
    } catch (IOException e) {
      throw new InputException(
          "cannot listen on "
              + address.getHostString()
              + ":"
              + address.getPort()
              + " ("
              + e.getMessage()
              + "); choose another --cluster-port or --host");
    }
  }

  /** An argument that is out of place can be a URL with a password, so none is repeated. */
  private static String usageError(CommandLine.ParameterException wrong) {
    return String.valueOf(wrong.getMessage()).replaceAll("'[^']*(?i:jdbc|password)[^']*'", "a URL")
        + "; see strait node --help";
  }

  private static int fail(int status, String message) {
    System.err.println("strait node: " + message);
    return status;
  }
}
