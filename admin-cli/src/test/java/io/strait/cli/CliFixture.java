package io.strait.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.http.Patience;
import io.strait.cli.io.Console;
import io.strait.config.api.ProcessInfo;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the CLI in this JVM, against a mock node and with a home of its own. */
public abstract class CliFixture {
  protected static final Duration LONG = Duration.ofSeconds(20);

  public record Result(int status, String out, String err) {}

  @TempDir protected Path folder;
  protected final MockNode node = new MockNode();
  protected final Map<String, String> env = new HashMap<>();
  protected Patience patience = new Patience(Duration.ofMillis(500), LONG, LONG, LONG);
  protected boolean interactive;

  /** Holds a port and never listens on it, so that connections to it are refused. */
  private final Socket deadPort = new Socket();

  @BeforeEach
  void setUpEnvironment() throws IOException {
    deadPort.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    env.put("STRAIT_URL", node.url());
    env.put("STRAIT_SECRET", "sécret");
    env.put("STRAIT_HOME", folder.resolve("home").toString());
  }

  @AfterEach
  void closeSockets() throws IOException {
    node.close();
    deadPort.close();
  }

  protected String deadUrl() {
    return "http://127.0.0.1:" + deadPort.getLocalPort();
  }

  protected Result strait(String... args) {
    return script("", args);
  }

  protected Result script(String input, String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var console =
        new Console(
            env,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            interactive);
    int status = Main.run(List.of(args), console, patience);
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  protected String file(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text).toString();
  }

  protected static ProcessInfo process(
      String name, ProcessInfo.Status status, String error, ProcessInfo.Load load) {
    boolean extract = name.endsWith("ext");
    return new ProcessInfo(
        name,
        extract ? ProcessInfo.Type.EXTRACT : ProcessInfo.Type.REPLICAT,
        status,
        "127.0.0.1:7355",
        extract ? 3L : 3_723_004L,
        error,
        "0/16B3748",
        extract ? 0 : 12,
        "db",
        extract ? null : "aa",
        extract ? List.of("aa") : List.of(),
        2,
        1_234_567,
        load,
        List.of(),
        null,
        null,
        extract ? 400L : 3_700_000L,
        null);
  }
}
