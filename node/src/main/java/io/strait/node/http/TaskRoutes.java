package io.strait.node.http;

import io.strait.node.cluster.Incarnation;

/** The requests of one-off tasks and of the trail tools. */
final class TaskRoutes {
  private TaskRoutes() {}

  static void register(Routes routes, Incarnation.Joined node, Gate gate) {}
}
