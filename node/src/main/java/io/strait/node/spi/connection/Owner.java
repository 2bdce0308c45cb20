package io.strait.node.spi.connection;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;

/**
 * One run of one process. Of all that have ever run under a name, only the one with the highest
 * epoch may commit.
 */
public record Owner(String cluster, String process, long epoch) {
  private static final String ADMIN = "(admin)";

  /** Work that a command does, which no process ever fences. */
  public static Owner admin(String cluster) {
    return new Owner(cluster, ADMIN, 0);
  }

  /**
   * What the labels of all of this process's database sessions begin with. Epoch 0 is a command
   * that asks in the process's name, whose sessions no run of it may end.
   */
  public String labelPrefix() {
    return "strait " + cluster + " " + (epoch == 0 ? ADMIN : process) + " ";
  }

  public String label() {
    return labelPrefix() + epoch;
  }

  public Fault fenced() {
    return new Fault(
        Code.FENCED,
        "A later run of " + process + " has taken over, so this one wrote nothing more.",
        "If no other node runs it, START it again.");
  }
}
