package io.strait.node.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * Real nodes on loopback, and the CLI that runs them. When a test fails, {@link NodeLogs} prints
 * the ends of their logs.
 */
public final class TestCluster implements AutoCloseable {
  /** Long enough for a machine that is busy with other work. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  /** What every node gets. One node's own can be changed on its {@link TestNode}. */
  public static final class Builder {
    private final List<String> javaOptions = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> arguments = new ArrayList<>();
    private int nodes = 1;

    private Builder() {
      secret(UUID.randomUUID().toString());
    }

    public Builder nodes(int count) {
      nodes = count;
      return this;
    }

    public Builder journal(TestDatabase journal) {
      return journal(journal.url());
    }

    public Builder journal(String url) {
      return environment("STRAIT_JOURNAL", url);
    }

    public Builder secret(String secret) {
      return environment("STRAIT_SECRET", secret);
    }

    /** As in {@code -Dstrait.trail.keep-for=1s}. */
    public Builder javaOptions(String... options) {
      javaOptions.addAll(List.of(options));
      return this;
    }

    public Builder environment(String variable, String value) {
      environment.put(variable, value);
      return this;
    }

    public Builder arguments(String... words) {
      arguments.addAll(List.of(words));
      return this;
    }

    /** A cluster whose nodes have not been started. */
    public TestCluster build() {
      return new TestCluster(this);
    }

    /** A cluster whose nodes are all up. */
    public TestCluster start() {
      TestCluster cluster = build();
      try {
        cluster.startAll();
        return cluster;
      } catch (RuntimeException | AssertionError e) {
        cluster.close();
        throw e;
      }
    }
  }

  private final Builder common;
  private final Path folder;
  private final List<TestNode> nodes = new ArrayList<>();
  private int added;

  private TestCluster(Builder common) {
    this.common = common;
    try {
      folder = Files.createTempDirectory("strait-cluster-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    while (nodes.size() < common.nodes) {
      addNode();
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    NodeLogs.opened(this);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** One node, up, on the embedded journal. */
  public static TestCluster single() {
    return builder().start();
  }

  /** Nodes, all up, that share a journal. */
  public static TestCluster of(int nodes, TestDatabase journal) {
    return builder().nodes(nodes).journal(journal).start();
  }

  /** Waits as tests of nodes should: patiently, and without taking much of their processor. */
  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200))
        .dontCatchUncaughtExceptions();
  }

  public List<TestNode> nodes() {
    return List.copyOf(nodes);
  }

  public TestNode node(int index) {
    return nodes.get(index);
  }

  /** One more node, not yet started. */
  public TestNode addNode() {
    TestNode node = new TestNode(folder, "node" + added++);
    node.javaOptions().addAll(common.javaOptions);
    node.environment().putAll(common.environment);
    node.arguments().addAll(common.arguments);
    nodes.add(node);
    return node;
  }

  /** Has a node leave for good. */
  public void removeNode(TestNode node) {
    node.terminate();
    nodes.remove(node);
  }

  public String secret() {
    return common.environment.get("STRAIT_SECRET");
  }

  /** Starts the nodes that are not running, and waits until all are up. */
  public void startAll() {
    nodes.stream().filter(node -> !node.isAlive()).forEach(TestNode::start);
    awaitAllUp();
  }

  /** Waits until each node that is neither dead nor frozen lists just those nodes, all UP. */
  public void awaitAllUp() {
    List<TestNode> running = nodes.stream().filter(TestNode::canAnswer).toList();
    assertThat(running).as("running nodes").isNotEmpty();
    List<String> expected = running.stream().map(node -> node.address() + " UP").toList();
    for (TestNode asked : running) {
      await(asked + " sees every node up")
          .failFast("a node has exited", () -> !running.stream().allMatch(TestNode::isAlive))
          .untilAsserted(
              () ->
                  assertThat(cli(asked).reply(Reply.Nodes.class, "info cluster").nodes())
                      .map(node -> node.address() + " " + node.status())
                      .containsExactlyInAnyOrderElementsOf(expected));
    }
  }

  /** The CLI, pointed at every node, and first at those that can answer. */
  public TestCli cli() {
    return cli(
        nodes.stream()
            .sorted(Comparator.comparing(node -> !node.canAnswer()))
            .toArray(TestNode[]::new));
  }

  /** The CLI, pointed at these nodes alone. */
  public TestCli cli(TestNode... asked) {
    return new TestCli(
        Map.of(
            "STRAIT_URL", Stream.of(asked).map(TestNode::url).collect(joining(",")),
            "STRAIT_SECRET", secret(),
            "STRAIT_HOME", asked[0].home().toString()));
  }

  /** Runs a command that must succeed, and returns its output. */
  public String run(String... words) {
    return cli().run(words).succeeded();
  }

  /** Runs a command that must fail, and returns its message. */
  public String runFailing(String... words) {
    return cli().run(words).failed();
  }

  /** Runs commands, one to a line, that must all succeed, and returns their output. */
  public String script(String commands) {
    return cli().script(commands).succeeded();
  }

  /** Runs commands of which one must fail, and returns its message. */
  public String scriptFailing(String commands) {
    return cli().script(commands).failed();
  }

  /** Returns once changes flow through {@code name_ext} and {@code name_rep}. */
  public String replicate(String name, TestDatabase source, TestDatabase target, String tables) {
    return run("replicate", name, "--from", source.url(), "--to", target.url(), "--tables", tables);
  }

  public String importParams(String name, String text) {
    try {
      Path file = Files.writeString(folder.resolve(name + ".prm"), text);
      return run("import params '" + file + "'");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<ProcessInfo> processes() {
    return cli().reply(Reply.Processes.class, "info all").processes();
  }

  public ProcessInfo process(String name) {
    List<ProcessInfo> named =
        processes().stream().filter(process -> process.name().equals(name)).toList();
    assertThat(named).as("processes named " + name).hasSize(1);
    return named.get(0);
  }

  public ProcessInfo awaitStatus(String name, ProcessInfo.Status status) {
    return awaitProcess(name, "is " + status, process -> process.status() == status);
  }

  public ProcessInfo awaitProcess(String name, String what, Predicate<ProcessInfo> condition) {
    return awaitAnswer(name + " " + what, () -> process(name), condition);
  }

  /** Waits until the process is on a node that is neither dead nor frozen, and returns that. */
  public TestNode hostOf(String name) {
    return at(awaitProcess(name, "has a node", process -> canAnswer(process.node())).node());
  }

  /** Waits until the coordinator is on a node that is neither dead nor frozen. */
  public TestNode coordinator() {
    Predicate<Reply.NodeInfo> leads = node -> node.coordinator() && canAnswer(node.address());
    List<Reply.NodeInfo> members =
        awaitAnswer("a coordinator", this::members, all -> all.stream().anyMatch(leads));
    return at(members.stream().filter(leads).findFirst().orElseThrow().address());
  }

  public List<Reply.NodeInfo> members() {
    return cli().reply(Reply.Nodes.class, "info cluster").nodes();
  }

  /** Kills the nodes, and deletes their homes. */
  @Override
  public synchronized void close() {
    if (!Files.exists(folder)) {
      return;
    }
    nodes.forEach(TestNode::kill);
    NodeLogs.closing(this);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A command can fail while a node takes over, which is only a reason to ask again. */
  private static <T> T awaitAnswer(String what, Supplier<T> ask, Predicate<T> condition) {
    List<T> answers = new ArrayList<>();
    await(what)
        .untilAsserted(
            () -> {
              answers.add(ask.get());
              assertThat(answers.get(answers.size() - 1)).matches(condition, what);
            });
    return answers.get(answers.size() - 1);
  }

  private boolean canAnswer(String address) {
    return nodes.stream().anyMatch(node -> node.address().equals(address) && node.canAnswer());
  }

  private TestNode at(String address) {
    return nodes.stream().filter(node -> node.address().equals(address)).findFirst().orElseThrow();
  }
}
