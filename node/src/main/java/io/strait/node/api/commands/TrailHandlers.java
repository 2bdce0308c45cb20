package io.strait.node.api.commands;

import io.strait.config.command.TrailCommands;
import io.strait.node.cluster.membership.Incarnation;

/** Carries out the {@link TrailCommands}. */
final class TrailHandlers {
  private TrailHandlers() {}

  static void register(Handlers handlers, Incarnation.Joined node) {
    handlers.on(
        TrailCommands.ViewTrail.class, (view, context) -> TrailListing.of(view, node.services()));
    handlers.on(
        TrailCommands.Defgen.class,
        (defgen, context) -> Defgen.run(node.services(), defgen.name()));
  }
}
