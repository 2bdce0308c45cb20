package io.strait.node.admin;

import io.strait.config.command.ReloadCommands;
import io.strait.node.cluster.Incarnation;

/** Carries out the {@link ReloadCommands}. */
final class ReloadHandlers {
  private ReloadHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {}
}
