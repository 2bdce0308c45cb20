package io.strait.node.api.selftest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.InputException;
import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.support.threads.Waiting;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A real node in a process of its own, with an embedded journal database, which only this run can
 * reach. Its secret is in no file, so nobody can read the logins in a journal that is left behind.
 */
final class PrivateNode implements Closeable {
  private static final int LOG_LINES = 30;

  private final HttpClient http =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private final String secret = UUID.randomUUID().toString();
  private final Class<?> main;
  private final Path folder;
  private final Duration patience;
  private @Nullable Process process;
  private boolean isClosed;
  private int port;
  private int clusterPort;

  PrivateNode(Class<?> main, Path folder, Duration patience) {
    this.main = main;
    this.folder = folder;
    this.patience = patience;
  }

  /** Starts it if it is not running, and waits until it takes requests. */
  void start() throws InterruptedException {
    Process started = launch();
    await("The node did not start", () -> !started.isAlive() || isReady());
    if (!started.isAlive()) {
      throw new CheckFailure("The node ended with status " + started.exitValue() + ".");
    }
  }

  private synchronized Process launch() {
    if (isClosed) {
      throw new CheckFailure("Interrupted.");
    } else if (process != null && process.isAlive()) {
      return process;
    }
    try {
      choosePorts();
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx512m"));
      command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
      command.addAll(
          List.of(
              "-Djava.io.tmpdir=" + folder,
              "-cp",
              System.getProperty("java.class.path"),
              main.getName(),
              "--home",
              home().toString(),
              "--port",
              String.valueOf(port),
              "--cluster-port",
              String.valueOf(clusterPort)));
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()));
      // STRAIT_JOURNAL would make it join the user's cluster.
      builder.environment().keySet().removeIf(name -> name.startsWith("STRAIT_"));
      builder.environment().put("STRAIT_SECRET", secret);
      process = builder.start();
      return process;
    } catch (IOException e) {
      throw new CheckFailure("The node cannot be started: " + e.getMessage());
    }
  }

  private void choosePorts() throws IOException {
    try (ServerSocket api = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket cluster = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = api.getLocalPort();
      clusterPort = cluster.getLocalPort();
    }
  }

  synchronized void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Kills it. It then starts with no processes and no trail. */
  void reset() {
    kill();
    Leftovers.removeFolder(home());
  }

  /** Kills it for good, from any thread. */
  @Override
  public synchronized void close() {
    isClosed = true;
    kill();
  }

  Reply command(String command) {
    return post(Api.COMMANDS, new CommandRequest(command, null));
  }

  Reply post(String path, Record body) {
    return answer(request(path).POST(HttpRequest.BodyPublishers.ofString(Json.write(body))));
  }

  Reply get(String path) {
    return answer(request(path));
  }

  Duration patience() {
    return patience;
  }

  void await(String otherwise, BooleanSupplier holds) throws InterruptedException {
    if (!Waiting.until(patience, holds)) {
      throw late(otherwise);
    }
  }

  /** The last lines of its log that are not routine. The log never has a login or a row. */
  List<String> troubles() {
    try {
      List<String> lines =
          Files.exists(log())
              ? new String(Files.readAllBytes(log()), UTF_8)
                  .lines()
                  .filter(line -> !line.matches("\\S+ INFO .*|.*Picked up \\w+_OPTIONS.*"))
                  .toList()
              : List.of();
      return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size());
    } catch (IOException e) {
      return List.of("It cannot be read: " + e);
    }
  }

  private boolean isReady() {
    try {
      get(Api.PING);
      return true;
    } catch (CheckFailure notYet) {
      return false;
    }
  }

  /** The node has time to say first why it is late. */
  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(patience.plusSeconds(10))
        .header(
            "Authorization",
            "Bearer " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
  }

  private Reply answer(HttpRequest.Builder request) {
    try {
      Reply reply =
          Json.read(
              http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body(), Reply.class);
      if (reply instanceof Reply.Failure failure) {
        throw new CheckFailure(failure.error());
      }
      return reply;
    } catch (HttpTimeoutException e) {
      throw late("The node did not answer");
    } catch (IOException | InputException e) {
      throw new CheckFailure("The node does not answer: " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CheckFailure("Interrupted.");
    }
  }

  private CheckFailure late(String what) {
    return new CheckFailure(
        what
            + " in "
            + patience.toSeconds()
            + " seconds. If a server is only slow, or has a long transaction open, raise --timeout.");
  }

  private Path home() {
    return folder.resolve("home");
  }

  private Path log() {
    return folder.resolve("node.log");
  }
}
