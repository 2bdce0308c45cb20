package io.strait.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.api.Api;
import io.strait.config.api.CommandRequest;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.cluster.membership.NodeOptions;
import io.strait.node.support.threads.Threads;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.Row;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.postgresql.PGConnection;

/**
 * Runs a throw-away node for a moment, so that the JVM can archive the classes that a node loads.
 * The launcher does this once after a build; nodes then start and take over work much sooner.
 */
final class ClassArchiveRun {
  /** The first two have the classes that only a database would otherwise make it load. */
  private static final List<Class<?>> WHOLE_JARS =
      List.of(ClassArchiveRun.class, PGConnection.class, Row.class, Api.class);

  private static final List<String> COMMANDS =
      List.of(
          "add replicat r, exttrail aa",
          "start r",
          "stats r",
          "info all",
          "info cluster",
          "stop r");

  public static void main(String[] arguments) throws Exception {
    Path home = Path.of(arguments[0]);
    String secret = UUID.randomUUID().toString();
    NodeOptions options =
        new NodeOptions(home, "127.0.0.1", freePort(), freePort(), null, List.of(), false, null);
    Node node = new Node(options, Map.of("STRAIT_SECRET", secret));
    Future<Boolean> running =
        Executors.newSingleThreadExecutor(Threads.daemons("node"))
            .submit(
                () -> {
                  node.run();
                  return true;
                });
    for (Class<?> member : WHOLE_JARS) {
      loadJarOf(member);
    }
    Reply.ParamFiles params =
        new Reply.ParamFiles(List.of(new Reply.ParamFile("mgr.prm", "AUTOSTART ER *")));
    if (Waiting.until(
        Duration.ofSeconds(60),
        () -> running.isDone() || post(options, secret, Api.PARAMS, params))) {
      COMMANDS.forEach(
          command -> post(options, secret, Api.COMMANDS, new CommandRequest(command, null)));
    }
    System.exit(0);
  }

  private static boolean post(NodeOptions node, String secret, String path, Object body) {
    try {
      HttpURLConnection request =
          (HttpURLConnection)
              URI.create("http://" + node.api() + path).toURL().openConnection(Proxy.NO_PROXY);
      request.setRequestProperty(
          "Authorization", "Bearer " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
      request.setReadTimeout(30_000);
      request.setDoOutput(true);
      request.getOutputStream().write(Json.write(body).getBytes(UTF_8));
      return request.getResponseCode() == 200;
    } catch (IOException notYet) {
      return false;
    }
  }

  private static void loadJarOf(Class<?> member) throws IOException, java.net.URISyntaxException {
    try (JarFile jar =
        new JarFile(
            Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI()).toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class")) {
          try {
            Class.forName(
                entry.getName().replaceFirst("\\.class$", "").replace('/', '.'),
                false,
                member.getClassLoader());
          } catch (ClassNotFoundException | LinkageError e) {
            // It needs an optional library, and so a node never loads it either.
          }
        }
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private ClassArchiveRun() {}
}
