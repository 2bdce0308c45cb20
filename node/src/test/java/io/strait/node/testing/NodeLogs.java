package io.strait.node.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Prints the ends of the nodes' logs when a test fails, also if it has already closed its cluster.
 * JUnit finds it through META-INF/services, so no test names it.
 */
public final class NodeLogs implements AfterEachCallback, AfterAllCallback {
  private static final int LINES = Integer.getInteger("strait.test.logLines", 60);
  private static final List<TestCluster> OPEN = new CopyOnWriteArrayList<>();
  private static final List<String> OF_CLOSED = new CopyOnWriteArrayList<>();

  static void opened(TestCluster cluster) {
    OPEN.add(cluster);
  }

  static void closing(TestCluster cluster) {
    OPEN.remove(cluster);
    OF_CLOSED.add(tails(cluster));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    printIfFailed(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    printIfFailed(context);
  }

  private static void printIfFailed(ExtensionContext context) {
    if (context.getExecutionException().isPresent()) {
      List<String> tails = new ArrayList<>(OF_CLOSED);
      OPEN.forEach(cluster -> tails.add(tails(cluster)));
      tails.forEach(System.out::println);
    }
    OF_CLOSED.clear();
  }

  private static String tails(TestCluster cluster) {
    return cluster.nodes().stream().map(NodeLogs::tail).collect(joining("\n"));
  }

  private static String tail(TestNode node) {
    List<String> lines = node.log().lines().toList();
    return "---- The log of "
        + node
        + " ends:\n"
        + String.join("\n", lines.subList(Math.max(0, lines.size() - LINES), lines.size()));
  }
}
