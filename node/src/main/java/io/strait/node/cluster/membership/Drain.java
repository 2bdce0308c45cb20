package io.strait.node.cluster.membership;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.support.run.Phase;
import io.strait.node.support.threads.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Moves a node's processes to the other nodes, and keeps new ones away from it. */
public final class Drain {
  private final Incarnation.Joined node;

  public Drain(Incarnation.Joined node) {
    this.node = node;
  }

  /** Returns once every process that should run does so elsewhere. */
  public void run(String address, Duration longest) throws InterruptedException {
    List<Reply.NodeInfo> nodes = node.watch().nodes();
    if (nodes.stream().noneMatch(each -> each.address().equals(address))) {
      throw noSuchNode(address);
    }
    if (nodes.stream()
        .noneMatch(each -> each.status().equals("UP") && !each.address().equals(address))) {
      throw new InputException("no other node could take the work; start one, or UNDRAIN one");
    }
    mark(address, true);
    if (!Waiting.until(longest, () -> isDone(address))) {
      throw new InputException(
          "the processes of "
              + address
              + " have not all moved yet; INFO CLUSTER shows where they are");
    }
  }

  public void mark(String address, boolean drained) {
    if (!node.watch().setDrained(address, drained)) {
      throw noSuchNode(address);
    }
  }

  private boolean isDone(String address) {
    List<Group> running =
        node.coordinator().read().groups().values().stream()
            .filter(group -> group.order().run())
            .toList();
    Map<String, ProcessReport> reports = node.processes().inspect(running);
    return reports.size() == running.size()
        && reports.values().stream()
            .noneMatch(report -> address.equals(report.node()) || report.phase() == Phase.STARTING);
  }

  private static InputException noSuchNode(String address) {
    return new InputException(
        "there is no node " + address + "; INFO CLUSTER lists their addresses");
  }
}
