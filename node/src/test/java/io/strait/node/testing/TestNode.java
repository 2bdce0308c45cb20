package io.strait.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A real {@code strait node} process. Its ports, home and log last through restarts, and a change
 * to its options, environment or arguments takes effect at the next start.
 */
public final class TestNode {
  static final String LOOPBACK = "127.0.0.1";

  private static final Path LAUNCHER = Programs.inCheckout("strait");
  private static final List<String> SMALL_AND_FOREIGN =
      List.of(
          "-Xmx512m", "-Duser.language=tr", "-Duser.country=TR", "-Duser.timezone=Pacific/Chatham");
  private static final List<String> QUICK_TO_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m", "-XX:-UsePerfData");

  private final int port = Ports.free();
  private final int clusterPort = Ports.free();
  private final Path home;
  private final Path log;
  private final List<String> javaOptions = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private final List<String> arguments = new ArrayList<>();
  private String host = LOOPBACK;
  private List<String> launchPrefix = List.of();
  private Path launcher = LAUNCHER;
  private String classPath;
  private volatile Process process;
  private volatile boolean frozen;

  TestNode(Path folder, String name) {
    home = folder.resolve(name);
    log = folder.resolve(name + ".log");
    javaOptions.addAll(SMALL_AND_FOREIGN);
    javaOptions.addAll(QUICK_TO_START);
  }

  /** The cluster address, as INFO shows it. */
  public String address() {
    return host + ":" + clusterPort;
  }

  /** The port of the HTTP API. */
  public int port() {
    return port;
  }

  public int clusterPort() {
    return clusterPort;
  }

  public String url() {
    return (host.equals(LOOPBACK) ? "http://" : "https://") + host + ":" + port;
  }

  public Path home() {
    return home;
  }

  /** The words of JAVA_OPTS, to be changed in place. */
  public List<String> javaOptions() {
    return javaOptions;
  }

  /** The variables beyond those of this JVM, to be changed in place. */
  public Map<String, String> environment() {
    return environment;
  }

  /** The arguments beyond home, host and ports, to be changed in place. */
  public List<String> arguments() {
    return arguments;
  }

  /** Runs it in a network namespace, where it has the given address. */
  public void placeIn(String namespace, String ownAddress) {
    launchPrefix = List.of("ip", "netns", "exec", namespace);
    host = ownAddress;
  }

  /** Runs it by the launcher of another release, until {@link #upgrade}. */
  public void runRelease(Path otherLauncher) {
    launcher = otherLauncher;
  }

  /** From its next start it runs the release of this checkout. */
  public void upgrade() {
    launcher = LAUNCHER;
  }

  /** Runs it without the launcher, on one more folder and then the tests' own class path. */
  public void runWithTestClasses(Path folder) {
    classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
  }

  /** Returns at once; see {@link TestCluster#awaitAllUp}. */
  public synchronized void start() {
    assertThat(isAlive()).as("%s is already running", this).isFalse();
    List<String> command = new ArrayList<>(launchPrefix);
    if (classPath == null) {
      command.addAll(List.of(launcher.toString(), "node"));
    } else {
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(javaOptions);
      command.addAll(List.of("-cp", classPath, "io.strait.node.Main"));
    }
    command.addAll(List.of("--home", home.toString()));
    command.addAll(List.of("--host", host, "--port", Integer.toString(port)));
    command.addAll(List.of("--cluster-port", Integer.toString(clusterPort)));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    builder.environment().keySet().removeIf(name -> name.startsWith("STRAIT_"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", String.join(" ", javaOptions));
    builder.environment().putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    frozen = false;
  }

  /** SIGKILL, and waits until it is gone. */
  public void kill() {
    if (isAlive()) {
      process.destroyForcibly();
      awaitExit();
    }
  }

  /** SIGTERM, and waits until it has handed its work over and is gone. */
  public void terminate() {
    process.destroy();
    awaitExit();
  }

  /** Returns the exit status. */
  public int awaitExit() {
    return process
        .onExit()
        .thenApply(Process::exitValue)
        .orTimeout(TestCluster.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  /** SIGSTOP: its sockets, sessions and locks stay. */
  public void freeze() {
    signal("STOP");
    frozen = true;
  }

  public void thaw() {
    signal("CONT");
    frozen = false;
  }

  public boolean isAlive() {
    return process != null && process.isAlive();
  }

  /** All that it has printed, in every run. */
  public String log() {
    try {
      return Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "node " + address();
  }

  boolean canAnswer() {
    return isAlive() && !frozen;
  }

  private void signal(String name) {
    // Not every system has the program kill, but every shell has the command.
    Programs.run("sh", "-c", "kill -" + name + " " + process.pid());
  }
}
