package io.strait.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.io.Console;
import io.strait.config.api.Api;
import io.strait.config.api.Json;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.config.params.ParamsParser;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;

/**
 * Runs the usual commands once, so that the launcher can archive the classes that they load and
 * later runs start faster. It talks to a canned server of its own, never to a node.
 */
public final class ClassArchiveRun {
  private static final Reply PROCESSES =
      new Reply.Processes(
          List.of(process(ProcessInfo.Type.EXTRACT), process(ProcessInfo.Type.REPLICAT)));

  private ClassArchiveRun() {}

  public static void main(String[] args) throws IOException {
    System.exit(runCommands());
  }

  /** Returns the worst exit status. */
  static int runCommands() throws IOException {
    ParamsParser.check("e", "EXTRACT e\nCACHEMGR\nEXTTRAIL aa\nTABLE s.*;");
    try (var server = new ServerSocket(0, 0, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      var thread = new Thread(() -> serve(server));
      thread.setDaemon(true);
      thread.start();
      String url = "127.0.0.1:" + server.getLocalPort();
      var env = Map.of("STRAIT_URL", url + "," + url, "STRAIT_SECRET", "rehearsal");
      var nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
      var script = new ByteArrayInputStream("stop *\nwait a\ninfo a, detail".getBytes(UTF_8));
      var console = new Console(env, script, nowhere, nowhere, false);
      int worst = Main.run(List.of(), console);
      for (String line :
          List.of(
              "--version",
              "info all",
              "--json info cluster",
              "replicate a --from jdbc:a --to jdbc:b --tables s.*")) {
        worst = Math.max(worst, Main.run(List.of(line.split(" ", -1)), console));
      }
      return worst;
    }
  }

  private static void serve(ServerSocket server) {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        var request = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        boolean starts = request.readLine().startsWith("POST " + Api.PIPELINES);
        String reply = Json.write(starts ? new Reply.Messages(List.of("started")) : PROCESSES);
        client.getOutputStream().write(("HTTP/1.0 200 OK\r\n\r\n" + reply).getBytes(UTF_8));
        client.shutdownOutput();
        request.transferTo(Writer.nullWriter()); // closing with it unread would reset
      } catch (IOException closed) {
        return;
      }
    }
  }

  private static ProcessInfo process(ProcessInfo.Type type) {
    return new ProcessInfo(
        "a",
        type,
        ProcessInfo.Status.RUNNING,
        "node",
        1L,
        null,
        "0/1",
        1,
        "db",
        "aa",
        List.of(),
        1,
        1,
        new ProcessInfo.Load(1, 1, 1, 1),
        List.of(),
        null,
        null,
        1L,
        null);
  }
}
