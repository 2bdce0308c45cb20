package io.strait.node.admin;

import io.strait.config.command.TrailCommands;
import io.strait.node.cluster.Incarnation;

/** Carries out the {@link TrailCommands}. */
final class TrailHandlers {
  private TrailHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {}
}
