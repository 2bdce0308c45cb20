package io.strait.node.admin;

import io.strait.config.command.DeliveryCommands;
import io.strait.node.cluster.Incarnation;

/** Carries out the {@link DeliveryCommands}. */
final class DeliveryHandlers {
  private DeliveryHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {}
}
